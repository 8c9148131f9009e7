import { posix, win32 } from 'node:path';
import { RuleError } from './rule-error.js';

function isWithin(paths: typeof posix, path: string, folder: string): boolean {
  if (paths.isAbsolute(path) !== paths.isAbsolute(folder) || path.startsWith('~') || path.includes('\0'))
    throw new RuleError(`the path must be ${paths.isAbsolute(folder) ? 'absolute' : 'relative'}, with no ~`);
  const withSeparator = (text: string): string => paths.normalize(`${text || '.'}/`);
  const [inner, outer] = [withSeparator(path), withSeparator(folder)];
  const rest =
    outer === `.${paths.sep}` ? inner : inner.startsWith(outer) ? inner.slice(outer.length) : undefined;
  return rest !== undefined && !rest.startsWith(`..${paths.sep}`);
}

/** Whether a path is a folder or lies in it, once `.` and `..` are resolved. It does not look at any disk. */
export function within(path: string, folder: string): boolean {
  if (/^[a-z]:/i.test(folder)) return isWithin(win32, path.toLowerCase(), folder.toLowerCase());
  const answer = isWithin(posix, path, folder);
  // Only the tool knows whether a backslash separates folders.
  if (answer !== isWithin(posix, path.replaceAll('\\', '/'), folder))
    throw new RuleError('the path must have / between its folders');
  return answer;
}
