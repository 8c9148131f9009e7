import type { ListedFile, MediaStatus } from '../../media/records/status.js';
import type { MediaReport } from '../../media/process.js';
import { seconds } from '../arguments.js';
import type { AddCommand, Cli } from '../cli.js';
import { ASKS_POLICY, withEngine } from '../engine.js';
import { accepted, outage } from '../failure.js';
import { counted, listing, section, table } from '../layout.js';
import { progressLine } from '../progress.js';
import { EXIT, type ExitStatus, type Result } from '../result.js';
import { addMediaTriage } from './media-triage.js';

const pathOf = ({ day, segment, file }: ListedFile): string => `${day}/${segment}/${file}`;

function blockedLines({ blockers }: MediaStatus): string[] {
  return section(
    'Blocked:',
    blockers.map(({ segment, detail }) => [segment, detail]),
  );
}

async function status(cli: Cli, day: string): Promise<Result> {
  const found = accepted(await withEngine(cli, ASKS_POLICY, ({ media }) => media.status(day)));
  const rows = Object.entries(found.segments).map(([name, { audio = '-', screen = '-' }]) => [
    name,
    audio,
    screen,
  ]);
  const files = (listed: readonly ListedFile[]): string[][] =>
    listed.map((each) => [pathOf(each), each.reason_code]);
  return {
    status: found.blockers.length > 0 ? EXIT.refused : EXIT.ok,
    json: found,
    text: [
      ...listing(['SEGMENT', 'AUDIO', 'SCREEN'], rows, `Nothing is recorded for ${day}.`),
      ...section('Failed:', files(found.failed)),
      ...section('Empty:', files(found.empty)),
      ...section('Partial:', files(found.partial)),
      ...blockedLines(found),
    ],
  };
}

function exitOf({ processed, blockers }: MediaReport): ExitStatus {
  if (processed.some((each) => each.outage)) return EXIT.outage;
  const gaveUp = processed.some(({ reason_code }) => reason_code === 'analysis_failed');
  return gaveUp || blockers.length > 0 ? EXIT.refused : EXIT.ok;
}

function rethrow(error: unknown): never {
  // The error is matched by name, because importing the class would load the media code at every start.
  if (error instanceof Error && error.name === 'MediaToolError')
    throw outage('media_tool_missing', error.message);
  throw error;
}

async function processDay(
  cli: Cli,
  day: string | undefined,
  { redo, lease }: { readonly redo?: boolean; readonly lease?: number },
): Promise<Result> {
  const progress = progressLine(cli.stderr);
  const options = { redo, lease_seconds: lease, onProgress: (text: string) => progress.show(text) };
  const report = accepted(
    await withEngine(cli, { policy: true, makesStore: true, actor: 'media' }, ({ media }) =>
      media.process(day, options),
    )
      .catch(rethrow)
      .finally(() => progress.clear()),
  );
  const { processed, tasks } = report;
  const complaints = processed.flatMap((each) => (each.message ? `${pathOf(each)}: ${each.message}` : []));
  const done = processed.filter(({ state }) => state !== 'pending').length;
  return {
    status: exitOf(report),
    json: report,
    text: [
      ...table(processed.map((each) => [pathOf(each), each.state, each.reason_code])),
      `${counted(done, 'file')} processed, ${counted(tasks.length, 'follow-up task')} queued.`,
      ...blockedLines(report),
    ],
    complaint: complaints.length > 0 ? complaints.join('\n') : undefined,
  };
}

export const addMedia: AddCommand = (program, action) => {
  const media = program.command('media').description('judge, transcribe and describe recordings');
  addMediaTriage(media, action);
  media
    .command('process')
    .description("give the journal's recordings their outcomes, and queue follow-up tasks")
    .argument('[day]', 'YYYYMMDD (default: every day)')
    .option('--redo', 'judge finished recordings again, paying only for rows that are missing')
    .option('--lease <seconds>', "how long a killed run's file waits for another run (default: 30)", seconds)
    .action(action(processDay));
  media
    .command('status')
    .description("show each segment's state, and what blocks the day")
    .argument('<day>', 'YYYYMMDD')
    .action(action(status));
};
