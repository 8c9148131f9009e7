import { type Command, InvalidArgumentError } from 'commander';
import { A_MOMENT, parseMoment } from '../core/times.js';

/** An empty value is most often a shell variable that was never set. */
export function nonEmpty(value: string): string {
  if (value.trim() !== '') return value;
  throw new InvalidArgumentError('It is empty. Give it a value, or leave it out.');
}

const LONGEST_WAIT_SECONDS = 86_400;

export function seconds(value: string): number {
  const number = /^\d*\.?\d+$/.test(value) ? Number(value) : 0;
  if (number > 0 && number <= LONGEST_WAIT_SECONDS) return number;
  throw new InvalidArgumentError(`Give a number of seconds above 0 and at most ${LONGEST_WAIT_SECONDS}.`);
}

export function wholeNumber(value: string): number {
  if (/^-?\d{1,15}$/.test(value)) return Number(value);
  throw new InvalidArgumentError('Give a whole number, with no separators.');
}

export function nonNegative(value: string): number {
  const number = wholeNumber(value);
  if (number >= 0) return number;
  throw new InvalidArgumentError('Give 0 or more.');
}

export function moment(typed: string): number {
  const time = parseMoment(typed, Date.now());
  if (time !== undefined) return time;
  throw new InvalidArgumentError(`Give ${A_MOMENT}.`);
}

/** Adds `--since` and `--until`. The engine reads their values. */
export function withTimeRange(command: Command): Command {
  return command
    .option('--since <when>', `only from ${A_MOMENT}`, nonEmpty)
    .option('--until <when>', 'only before this, written in the same way', nonEmpty);
}

/** For an option that may be given several times. */
export function repeatable(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, nonEmpty(value)];
}

/** Makes it an error to give an option a second value that would replace the first. One that collects its values may repeat. */
export function refuseRepeatedOptions(command: Command): void {
  for (const option of command.options.filter(({ required, optional }) => required || optional)) {
    let earlier: unknown[] = [];
    // This runs after the parser's own listener has stored the value.
    command.on(`option:${option.name()}`, () => {
      const values = [command.getOptionValue(option.attributeName()) as unknown].flat();
      if (earlier.some((value) => !values.includes(value)))
        command.error(`error: option '${option.flags}' is given twice, and takes one value. Keep one.`);
      earlier = values;
    });
  }
  command.commands.forEach(refuseRepeatedOptions);
}
