// A tool's arguments, as a scenario's author writes them.
import type { Limits } from '../core/limits.js';
import { type Ruled, rulesOn } from '../core/rules/rule.js';
import { parseData } from '../policy/data-file.js';
import { parseExactly } from '../text/json.js';
import { expectThat, succeeded } from './expect.js';
import { readValue } from './parameters.js';
import type { Table } from './step.js';
import { namedValues } from './tables.js';

const NUMBER = String.raw`-?(?:[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d*|0)(?:\.\d+)?`;
const NUMBER_CELL = new RegExp(String.raw`^\$?${NUMBER}$`);
// Quoted text is matched too, so that a number inside it is passed over.
const NUMBER_VALUE = new RegExp(
  String.raw`"[^"]*"|'[^']*'|(?<=:\s+)(\$?${NUMBER})(?=\s*(?:,(?!\d)|\}|$))`,
  'g',
);

// YAML takes curly quotes for part of the text. Straight ones are matched too, so that their inside is passed over.
const CURLY_QUOTED = /"[^"]*"|'[^']*'|(?<=^|[:,[{]\s*)(“[^”]*”|‘.*?’)(?=\s*(?:[:,\]}]|$))/g;

/** The number as it would come from a model: as text if it has more digits than JavaScript keeps. */
const numberIn = (typed: string): unknown => parseExactly(typed.replace(/[$,]/g, ''));

const dataIn = (text: string, limits: Limits): unknown =>
  succeeded(parseData(text, 'the arguments in this step', limits));

/** The inside of a YAML mapping: `amount: 10,000, to: acme`. YAML alone would end that number at its comma. */
export function argumentsInText(typed: string, limits: Limits): object {
  const exact = typed
    .replace(/:[\u00a0\u202f]/g, ': ')
    .replace(CURLY_QUOTED, (whole, quoted?: string) => (quoted ? JSON.stringify(quoted.slice(1, -1)) : whole))
    .replace(NUMBER_VALUE, (whole, number?: string) =>
      number === undefined ? whole : JSON.stringify(numberIn(number)),
    );
  const given = dataIn(`{ ${exact} }`, limits) as Record<string, unknown>;
  // YAML reads whatever follows a comma as one more name, even with no colon after it.
  const stray = Object.keys(given).find(
    (name) => given[name] === null && ![':', '":', "':"].some((end) => exact.includes(name + end)),
  );
  expectThat(
    stray === undefined,
    `In "${typed}", a part has no "name: value" form, so it would be read as an argument named "${stray}". Put a space after each colon, and a value that has a comma in single quotes.`,
  );
  return given;
}

/** A number, true or false, a [list], a {mapping}, or text. */
export const valueInCell = (cell: string, limits: Limits): unknown =>
  NUMBER_CELL.test(cell) ? numberIn(cell) : /^[[{]/.test(cell) ? dataIn(cell, limits) : readValue(cell);

/** A name and a value in each row. */
export function argumentsInTable(table: Table, limits: Limits): object {
  return Object.fromEntries(namedValues(table).map(([name, cell]) => [name, valueInCell(cell, limits)]));
}

/** The tool that runs a scenario's commands: the first that a rule with `runs` names, or else Claude Code's. */
export function shellToolOf(policy: Ruled): string {
  const names = rulesOn(policy, 'tool').flatMap(({ conditions, tools }) =>
    conditions.some(({ written }) => written.runs) ? tools : [],
  );
  return names.find((name) => !name.includes('*')) ?? names[0]?.replaceAll('*', 'Bash') ?? 'Bash';
}
