import { resolve } from 'node:path';
import { describeError } from '../../core/errors.js';
import type { MediaReport } from '../../modules/media/process.js';
import type { ListedFile, MediaStatus } from '../../modules/media/domain/status.js';
import { seconds } from '../arguments.js';
import type { AddCommand, Cli } from '../cli.js';
import { ASKS_POLICY, withEngine } from '../engine.js';
import { accepted, badInput, outage } from '../failure.js';
import { counted, listing, section, table } from '../layout.js';
import { progressLine } from '../progress.js';
import { EXIT, type ExitStatus, type Result } from '../result.js';

function clock(seconds: number): string {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, '0')}`;
}

async function triageFiles(cli: Cli, files: string[]): Promise<Result> {
  const { assertReadable, MediaToolError, triage } = await import('../../modules/media/triage/index.js');
  // A mistyped last name should not come to light after an hour of decoding.
  for (const file of files) {
    await assertReadable(resolve(cli.cwd, file)).catch((error: unknown) => {
      throw badInput(`${file} cannot be read: ${describeError(error)}. Check the path and its permissions.`);
    });
  }
  const progress = progressLine(cli.stderr);
  const rows = [];
  try {
    for (const [index, file] of files.entries()) {
      const { verdict, reason_code } = await triage(resolve(cli.cwd, file), {
        onProgress(done, total) {
          const time = total === undefined ? clock(done) : `${clock(done)} of ${clock(total)}`;
          progress.show(`${index + 1}/${files.length}  ${time}  ${file}`);
        },
      });
      rows.push({ file, verdict, reason_code });
    }
  } catch (error) {
    throw error instanceof MediaToolError ? outage(error.code, error.message) : error;
  } finally {
    progress.clear();
  }
  return {
    status: rows.some(({ verdict }) => verdict === 'failed') ? EXIT.refused : EXIT.ok,
    json: rows,
    text: table(rows.map(({ file, verdict, reason_code }) => [file, verdict, reason_code])),
  };
}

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
  media
    .command('triage')
    .description('say which recordings are usable, partial, empty or failed, without a policy or a model')
    .argument('<file...>', 'audio or video files')
    .action(action(triageFiles));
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
