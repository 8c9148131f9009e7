// Finds the programs that a shell line runs. Whatever it cannot follow becomes a command with no known program.
import { createRequire } from 'node:module';
import type * as Unbash from 'unbash';
import type { Json } from '../../core/json.js';
import {
  type OpenWord,
  plainProgram,
  type ShellCommand,
  type ShellLine,
  type ShellWord,
} from './commands.js';

let unbash: typeof Unbash | undefined;

const LONGEST_LINE = 100_000;
const DEEPEST_WRAPPING = 16;
const UNKNOWN: ShellCommand = { program: null, words: [] };
const ANY_WORDS: OpenWord = { pattern: '*', many: true };

/** A program that runs the command which follows its options. With any other option, the command is unknown. */
interface Wrapper {
  /** Options that are whole in one word. */
  readonly flag?: RegExp;
  /** Options whose value is the next word. */
  readonly valued?: RegExp;
  /** How many words stand between the options and the command. */
  readonly operands?: number;
  /** It changes what the command may do, so an allow must cover it too. */
  readonly counts?: boolean;
}

const WRAPPERS = new Map<string, Wrapper>(
  Object.entries({
    sudo: {
      flag: /^(-[AbEHknPS]+|-[ug].+|--(user|group|preserve-env)=.*|--preserve-env)$/,
      valued: /^(-[AbEHknPS]*[CDgpu]|--user|--group)$/,
      counts: true,
    },
    doas: { flag: /^-n$/, valued: /^-u$/, counts: true },
    env: { flag: /^(-[i0v]*|--ignore-environment|--(unset|chdir)=.*)$/, valued: /^(-[uC]|--unset|--chdir)$/ },
    xargs: { flag: /^(-[0rtx]+|-[nPL]\d+|--null|--no-run-if-empty)$/, valued: /^-[adnPL]$/, counts: true },
    timeout: {
      flag: /^--(foreground|preserve-status|(signal|kill-after)=.*)$/,
      valued: /^-[sk]$/,
      operands: 1,
    },
    nice: { flag: /^-n?-?\d+$/, valued: /^-n$/ },
    stdbuf: { flag: /^-[ioe].+$/, valued: /^-[ioe]$/ },
    exec: { flag: /^-[cl]+$/, valued: /^-a$/ },
    command: { flag: /^-p$/ },
    time: { flag: /^-[pv]$/ },
    setsid: { flag: /^-[cfw]+$/ },
    flock: { flag: /^-[enosx]+$/, valued: /^-[wE]$/, operands: 1, counts: true },
    ionice: { flag: /^-(t|[cn]\d)$/, valued: /^-[cn]$/ },
    taskset: { flag: /^-[ac]+$/, operands: 1 },
    caffeinate: { flag: /^-[dimsu]+$/, valued: /^-[tw]$/ },
    chroot: { operands: 1, counts: true },
    pkexec: { valued: /^--user$/, counts: true },
    noglob: {},
    builtin: {},
    busybox: {},
    nohup: {},
  }),
);

const SHELLS = new Set(['sh', 'bash', 'dash', 'ash', 'ksh', 'zsh']);
/** These run text in ways that are not followed here. */
const OPAQUE = new Set([
  'alias',
  'su',
  'runuser',
  'watch',
  'parallel',
  'fish',
  'csh',
  'tcsh',
  'pwsh',
  'powershell',
]);

const isText = (word: unknown): word is string => typeof word === 'string';

function partOf(part: Unbash.WordPart, quoted: boolean): ShellWord[] {
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      // A shell ends the text at a NUL.
      return [part.value.includes('\0') ? ANY_WORDS : part.value];
    case 'DoubleQuoted':
    case 'LocaleString':
      return part.parts.flatMap((inner) => partOf(inner, true));
    case 'Glob':
    case 'ExtendedGlob':
      return [{ ...ANY_WORDS, isGlob: true }];
    default:
      // In quotes, only "$@" and "${list[@]}" give several words.
      return [
        { pattern: '*', many: !quoted || (part.type !== 'CommandExpansion' && part.text.includes('@')) },
      ];
  }
}

function wordOf(word: Unbash.CommandArgument): ShellWord {
  if (word.type === 'Assignment') return { pattern: `${word.name}*`, many: false };
  const pieces = word.parts?.flatMap((part) => partOf(part, false)) ?? [word.value];
  const open = pieces.filter((piece) => typeof piece !== 'string');
  const pattern = pieces.map((piece) => (isText(piece) ? piece : '*')).join('');
  if (open.length === 0) return pattern;
  // Once an expansion splits the word, the text around it says nothing of the words between.
  if (open.some(({ many, isGlob }) => many && !isGlob)) return ANY_WORDS;
  return { pattern, many: open.some(({ many }) => many), isGlob: open.every(({ isGlob }) => isGlob) };
}

function writesFile({ operator, target }: Unbash.Redirect): boolean {
  const name = target?.value ?? '';
  return operator.includes('>') && name !== '/dev/null' && !(operator === '>&' && /^(\d+|-)$/.test(name));
}

class LineReader implements ShellLine {
  readonly commands: ShellCommand[] = [];
  hasSideEffects = false;

  script(text: ShellWord | undefined, depth: number): void {
    if (!isText(text) || text.length > LONGEST_LINE || text.includes('\0')) return this.unknown();
    const { parse, forEachChild } = (unbash ??= createRequire(import.meta.url)('unbash') as typeof Unbash);
    const pending: Unbash.SyntaxNode[] = [parse(text)];
    for (const node of pending) {
      if (node.type === 'Script' && node.errors?.length) this.unknown();
      if ('script' in node && !node.script) this.unknown();
      if (node.type === 'Assignment' || (node.type === 'Redirect' && writesFile(node)))
        this.hasSideEffects = true;
      if (node.type === 'Command' && node.name) this.command([node.name, ...node.args].map(wordOf), depth);
      forEachChild(node, (child) => void pending.push(child));
    }
  }

  /** A program and its arguments. Where they look like lines, or the parts of one, a tool may well run them so. */
  list(words: readonly string[]): void {
    this.command(words, 0);
    if (/\s/.test(words[0] ?? '')) this.script(words.join('\n'), 0);
    if (words.some((word) => ['&&', '||', '|'].includes(word))) this.script(words.join(' '), 0);
  }

  unknown(): void {
    this.commands.push(UNKNOWN);
  }

  command([first, ...words]: readonly ShellWord[], depth: number): void {
    if (!isText(first) || depth > DEEPEST_WRAPPING) return this.unknown();
    const program = first.slice(first.lastIndexOf('/') + 1);
    const onlyWraps = this.#follow(plainProgram(program), words, depth + 1);
    this.commands.push({ program, words, onlyWraps });
  }

  /** Reads the commands that a program starts, and says whether that is all it does. */
  #follow(program: string, words: readonly ShellWord[], depth: number): boolean {
    const wrapper = WRAPPERS.get(program);
    if (program === 'command' && (words[0] === '-v' || words[0] === '-V')) return false;
    if (wrapper) return this.#unwrap(wrapper, program === 'xargs' ? [...words, ANY_WORDS] : words, depth);
    if (SHELLS.has(program)) return this.#shell(words, depth);
    if (OPAQUE.has(program)) this.unknown();
    const operands = words[0] === '--' ? words.slice(1) : words;
    if (program === 'eval') this.script(operands.every(isText) ? operands.join(' ') : undefined, depth);
    if (program === 'trap') this.script(operands[0] ?? '', depth);
    if (program === 'source' || program === '.') this.#file(operands[0]);
    if (program === 'find') this.#find(words, depth);
    return false;
  }

  #unwrap(
    { flag, valued, operands = 0, counts }: Wrapper,
    words: readonly ShellWord[],
    depth: number,
  ): boolean {
    let start = 0;
    for (let word = words[0]; word !== undefined; word = words[++start]) {
      const text = isText(word) ? word : word.pattern;
      if (/^\w+=/.test(text)) this.hasSideEffects = true;
      else if (valued?.test(text)) start++;
      else if (text !== '--' && !flag?.test(text)) break;
    }
    const [own, inner] = [words.slice(0, start + operands), words.slice(start + operands)];
    const hasOtherOption = [words[start], inner[0]].some((word) => isText(word) && word.startsWith('-'));
    if (own.some((word) => !isText(word) && word.many) || hasOtherOption) this.unknown();
    else if (inner.length > 0) this.command(inner, depth);
    return !counts && inner.length > 0;
  }

  #shell(words: readonly ShellWord[], depth: number): boolean {
    let [start, letters] = [0, ''];
    for (let word = words[0]; isText(word) && /^[-+]/.test(word); word = words[++start]) {
      if (word === '--version') return false;
      if (/^--(rcfile|init-file)$/.test(word)) this.unknown();
      if (word.startsWith('--')) continue;
      letters += word;
      start += word.match(/o/gi)?.length ?? 0;
    }
    if (!words.slice(0, start).every(isText)) this.unknown();
    if (letters.includes('c')) this.script(words[start], depth);
    else this.#file(letters.includes('s') ? undefined : words[start]);
    return letters.includes('c');
  }

  /** A script in a file is a program like any other. One that comes through a pipe is part of this line. */
  #file(name: ShellWord | undefined): void {
    if (!isText(name) || /(^|\/)(dev|proc)\//.test(name)) this.unknown();
  }

  #find(words: readonly ShellWord[], depth: number): void {
    let inner: ShellWord[] | undefined;
    for (const word of [...words, ';']) {
      if (inner && (word === ';' || (word === '+' && inner.at(-1) === ANY_WORDS))) {
        this.command(inner, depth);
        inner = undefined;
      } else if (inner) inner.push(isText(word) && word.includes('{}') ? ANY_WORDS : word);
      else if (isText(word) && /^-(exec|ok)(dir)?$/.test(word)) inner = [];
    }
  }
}

/** Reads a shell line, or a list of a program and its arguments. */
export function parseCommand(command: Json): ShellLine {
  const line = new LineReader();
  try {
    if (Array.isArray(command) && command.every(isText)) line.list(command);
    else line.script(isText(command) ? command : undefined, 0);
  } catch (error) {
    // The line nests deeper than the stack.
    if (!(error instanceof RangeError)) throw error;
    line.unknown();
  }
  return line;
}
