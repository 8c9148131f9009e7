// The shell lines in a tool call's arguments, and the commands that a rule names.
import type { Json } from '../../core/json.js';
import type { ArgumentValue } from '../../core/rules/rule.js';
import { RuleError } from '../cel/rule-error.js';
import { argumentIn } from '../rules/arguments.js';
import type { Member } from '../section.js';
import type { CommandPattern, ShellLine } from './commands.js';
import { parseCommand } from './parse.js';

export const COMMAND_ARGUMENTS = ['command', 'cmd', 'commands'];

/** All that a call runs. `declared` has the defaults that the rule gives for what was not sent. */
export function lineOf(given: Json, declared: ReadonlyMap<string, ArgumentValue>): ShellLine {
  const sent = COMMAND_ARGUMENTS.flatMap((name) => {
    const value = argumentIn(given, name) ?? declared.get(name);
    // OpenAI's shell tool sends a list of lines. Under the other names, a list is the words of one command.
    return name === 'commands' && Array.isArray(value) ? (value as Json[]) : [value];
  });
  const lines = sent.flatMap((command) =>
    command === undefined ? [] : parseCommand(typeof command === 'bigint' ? null : command),
  );
  if (lines.length === 0) throw new RuleError('the argument "command" is missing');
  return {
    commands: lines.flatMap(({ commands }) => commands),
    hasSideEffects: lines.some(({ hasSideEffects }) => hasSideEffects),
  };
}

export function readCommand(text: string, member: Member): CommandPattern | undefined {
  const { commands, hasSideEffects } = parseCommand(text);
  // A wrapper such as sudo comes after the command that it starts.
  const { program, words = [] } = commands.at(-1) ?? {};
  const plain = words.filter((word) => typeof word === 'string');
  if (program && plain.length === words.length && !hasSideEffects && !/[|&;\n]/.test(text))
    return [program, ...plain];
  return member.fail(
    'invalid_value',
    `has "${text}", which is not one program and its words. Write it like "git push --force", with no pipe, variable or *: other words may follow them anyway.`,
  );
}

/** The line that runs just this command. Two patterns have the same line only if they have the same words. */
export function lineFor(pattern: CommandPattern): string {
  const quoted = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;
  return pattern.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : quoted(word))).join(' ');
}
