import { resolve } from 'node:path';
import { describeError } from '../../core/errors.js';
import type { AddCommand, Cli } from '../cli.js';
import { badInput, outage } from '../failure.js';
import { table } from '../layout.js';
import { progressLine } from '../progress.js';
import { EXIT, type Result } from '../result.js';

function clock(seconds: number): string {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, '0')}`;
}

async function triageFiles(cli: Cli, files: string[]): Promise<Result> {
  const { assertReadable, MediaToolError, triage } = await import('../../media/triage/index.js');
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

export const addMediaTriage: AddCommand = (media, action) => {
  media
    .command('triage')
    .description('say which recordings are usable, partial, empty or failed, without a policy or a model')
    .argument('<file...>', 'audio or video files')
    .action(action(triageFiles));
};
