import { matchesWildcard } from '../../core/tools/names.js';

/** A word whose text is settled only when the command runs. */
export interface OpenWord {
  /** What is known of it, with `*` for the rest. */
  readonly pattern: string;
  /** It may become several words. */
  readonly many: boolean;
  /** It stands for the names of files, and so has no text from a variable or another command. */
  readonly isGlob?: boolean;
}

export type ShellWord = string | OpenWord;

/** One program that a line runs. */
export interface ShellCommand {
  /** Its base name, or null if that cannot be known. */
  readonly program: string | null;
  readonly words: readonly ShellWord[];
  /** It only starts another command of the line, as `env` and `sh -c` do. */
  readonly onlyWraps?: boolean;
}

export interface ShellLine {
  readonly commands: readonly ShellCommand[];
  /** It sets a variable or writes a file, which changes what a harmless command does. */
  readonly hasSideEffects: boolean;
}

/** A program's base name, and then words of its command. */
export type CommandPattern = readonly string[];

const mayBe = (word: ShellWord, text: string): boolean =>
  typeof word === 'string' ? word === text : matchesWildcard(word.pattern, text);

function includesInOrder(words: readonly ShellWord[], wanted: readonly string[]): boolean {
  let position = 0;
  for (const text of wanted) {
    const found = words.findIndex((word, index) => index >= position && mayBe(word, text));
    const word = words[found];
    if (word === undefined) return false;
    position = typeof word !== 'string' && word.many ? found : found + 1;
  }
  return true;
}

/** What all names of a program have in common. Some file systems ignore letter case, and Windows adds `.exe`. */
export const plainProgram = (name: string): string => name.toLowerCase().replace(/\.exe$/, '');

/** Whether any command of the line could turn out to be one of these. */
export function mayRun(patterns: readonly CommandPattern[], { commands }: ShellLine): boolean {
  return commands.some(
    ({ program, words }) =>
      program === null ||
      patterns.some(
        ([name = '', ...wanted]) =>
          plainProgram(name) === plainProgram(program) && includesInOrder(words, wanted),
      ),
  );
}

/**
 * Whether the line is known to do nothing but run these. A pattern's words must come first, since further on they
 * may be the operands of another command, as in `git push origin status`.
 */
export function runsOnly(patterns: readonly CommandPattern[], line: ShellLine): boolean {
  const commands = line.commands.filter(({ onlyWraps }) => !onlyWraps);
  const isCovered = ({ program, words }: ShellCommand): boolean =>
    words.every((word) => typeof word === 'string' || word.isGlob) &&
    patterns.some(
      ([name, ...wanted]) => name === program && wanted.every((text, index) => words[index] === text),
    );
  return !line.hasSideEffects && commands.length > 0 && commands.every(isCovered);
}
