import { resolve } from 'node:path';
import { describeError } from '../../core/errors.js';
import type { MediaReport } from '../../modules/media/process.js';
import type { ListedFile, MediaStatus } from '../../modules/media/domain/status.js';
import { seconds } from '../arguments.js';
import type { Cli, CliCommand } from '../cli.js';
import { openEngine } from '../engine.js';
import { accepted, badInput } from '../failure.js';
import { counted, section, table } from '../layout.js';
import { progressLine } from '../progress.js';
import { EXIT, type ExitStatus, type Result } from '../result.js';

function clock(seconds: number): string {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, '0')}`;
}

async function triageFiles(cli: Cli, files: string[]): Promise<Result> {
  const { assertReadable, triage } = await import('../../modules/media/triage/index.js');
  // A mistyped last name should not come to light after an hour of decoding.
  for (const file of files) {
    await assertReadable(resolve(cli.cwd, file)).catch((error: unknown) => {
      throw badInput(`${file} cannot be read: ${describeError(error)}. Check the path and its permissions.`);
    });
  }
  const progress = progressLine(cli);
  const rows = [];
  for (const [index, file] of files.entries()) {
    const { verdict, reason_code } = await triage(resolve(cli.cwd, file), {
      onProgress(done, total) {
        const time = total === undefined ? clock(done) : `${clock(done)} of ${clock(total)}`;
        progress.show(`${index + 1}/${files.length}  ${time}  ${file}`);
      },
    });
    rows.push({ file, verdict, reason_code });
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
  const { media } = await openEngine(cli, { policy: true });
  const found = accepted(await media.status(day));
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
      ...(rows.length > 0
        ? table([['SEGMENT', 'AUDIO', 'SCREEN'], ...rows])
        : [`Nothing is recorded for ${day}.`]),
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

async function processDay(
  cli: Cli,
  day: string | undefined,
  { redo, lease }: { readonly redo?: boolean; readonly lease?: number },
): Promise<Result> {
  const { media } = await openEngine(cli, { policy: true, makesStore: true, actor: 'media' });
  const report = accepted(
    await media.process(day, { redo, lease_seconds: lease, onProgress: progressLine(cli).show }),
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

export const media: CliCommand = {
  description: 'judge, transcribe and describe recordings',
  commands: {
    triage: {
      description: 'say which recordings are usable, partial, empty or failed, without a policy or a model',
      params: { '<file...>': 'audio or video files' },
      run: triageFiles,
    },
    process: {
      description: "give the journal's recordings their outcomes, and queue follow-up tasks",
      params: {
        '[day]': 'YYYYMMDD (default: every day)',
        '--redo': 'judge finished recordings again, paying only for rows that are missing',
        '--lease <seconds>': {
          help: "how long a killed run's file waits for another run (default: 30)",
          parse: seconds,
        },
      },
      run: processDay,
    },
    status: {
      description: "show each segment's state, and what blocks the day",
      params: { '<day>': 'YYYYMMDD' },
      run: status,
    },
  },
};
