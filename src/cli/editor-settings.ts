import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { applyEdits, modify, parse, type ParseError } from 'jsonc-parser';
import { isMapping } from '../core/json.js';

const SETTING = 'cucumber.glue';
const PUBLISHED = [
  'node_modules/holdpoint/dist/testing/parameters.js',
  'node_modules/holdpoint/dist/testing/steps/*.js',
];
// The setting replaces the extension's own list, so the usual places of a team's steps must be in it too.
const OWN = ['features/**/*.{js,mjs,cjs,ts}', 'steps/**/*.{js,mjs,cjs,ts}'];

/**
 * Tells Cucumber's editor extension where the published steps are, keeping the file's other settings and its
 * comments. Says whether the file changed.
 */
export function addEditorSettings(file: string, warn: (message: string) => void): boolean {
  const text = existsSync(file) ? readFileSync(file, 'utf8').replace(/^\ufeff/, '') : '';
  const errors: ParseError[] = [];
  const settings: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
  const glue = isMapping(settings) && !Array.isArray(settings) ? (settings[SETTING] ?? OWN) : undefined;
  if (errors.length > 0 || !Array.isArray(glue)) {
    warn(
      `${file} cannot be read as settings, and is unchanged. Add to "${SETTING}": ${JSON.stringify(PUBLISHED)}`,
    );
    return false;
  }
  const missing = PUBLISHED.filter((pattern) => !glue.includes(pattern));
  if (missing.length === 0) return false;
  const formattingOptions = { insertSpaces: true, tabSize: 2 };
  const edits = modify(text || '{}\n', [SETTING], [...(glue as unknown[]), ...missing], {
    formattingOptions,
  });
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, applyEdits(text || '{}\n', edits));
  return true;
}
