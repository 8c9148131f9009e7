import { matchesWildcard } from './names.js';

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

/** A program's base name, and then the words that its command must include in order. */
export type CommandPattern = readonly string[];

function includesInOrder(
  words: readonly ShellWord[],
  wanted: readonly string[],
  fits: (word: ShellWord, text: string) => boolean,
): boolean {
  let position = 0;
  for (const text of wanted) {
    const found = words.findIndex((word, index) => index >= position && fits(word, text));
    const word = words[found];
    if (word === undefined) return false;
    position = typeof word !== 'string' && word.many ? found : found + 1;
  }
  return true;
}

const mayBe = (word: ShellWord, text: string): boolean =>
  typeof word === 'string' ? word === text : matchesWildcard(word.pattern, text);

/** Whether any command of the line could turn out to be one of these. Some file systems ignore letter case. */
export function mayRun(patterns: readonly CommandPattern[], { commands }: ShellLine): boolean {
  return commands.some(
    ({ program, words }) =>
      program === null ||
      patterns.some(
        ([name = '', ...wanted]) =>
          name.toLowerCase() === program.toLowerCase() && includesInOrder(words, wanted, mayBe),
      ),
  );
}

/** Whether the line is known to do nothing but run these. */
export function runsOnly(patterns: readonly CommandPattern[], line: ShellLine): boolean {
  const commands = line.commands.filter(({ onlyWraps }) => !onlyWraps);
  const isCovered = ({ program, words }: ShellCommand): boolean =>
    words.every((word) => typeof word === 'string' || word.isGlob) &&
    patterns.some(
      ([name, ...wanted]) =>
        name === program && includesInOrder(words, wanted, (word, text) => word === text),
    );
  return !line.hasSideEffects && commands.length > 0 && commands.every(isCovered);
}
