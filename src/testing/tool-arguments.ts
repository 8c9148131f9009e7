// A tool's arguments, as a scenario's author writes them.
import type { Limits } from '../core/limits.js';
import type { ToolPolicy } from '../core/tools/rules.js';
import { parseData } from '../policy/data-file.js';
import { parseExactly } from '../text/json.js';
import { succeeded } from './expect.js';
import { readValue } from './parameters.js';
import type { Table } from './step.js';
import { namedValues } from './tables.js';

const NUMBER = String.raw`-?(?:[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d*|0)(?:\.\d+)?`;
const NUMBER_CELL = new RegExp(String.raw`^\$?${NUMBER}$`);
// Quoted text is matched too, so that a number inside it is passed over.
const NUMBER_VALUE = new RegExp(String.raw`"[^"]*"|'[^']*'|(?<=:\s+)(${NUMBER})(?=\s*(?:[,}]|$))`, 'g');

/** The number as it would come from a model: as text if it has more digits than JavaScript keeps. */
const numberIn = (typed: string): unknown => parseExactly(typed.replace(/[$,]/g, ''));

const dataIn = (text: string, limits: Limits): unknown =>
  succeeded(parseData(text, 'the arguments in this step', limits));

/** The inside of a YAML mapping: `amount: 10,000, to: acme`. YAML alone would end that number at its comma. */
export function argumentsInText(typed: string, limits: Limits): unknown {
  const exact = typed.replace(NUMBER_VALUE, (whole, number?: string) =>
    number === undefined ? whole : JSON.stringify(numberIn(number)),
  );
  return dataIn(`{ ${exact} }`, limits);
}

/** A name and a value in each row: a number, true or false, a [list], a {mapping}, or text. */
export function argumentsInTable(table: Table, limits: Limits): unknown {
  const valueIn = (cell: string): unknown =>
    NUMBER_CELL.test(cell) ? numberIn(cell) : /^[[{]/.test(cell) ? dataIn(cell, limits) : readValue(cell);
  return Object.fromEntries(namedValues(table).map(([name, cell]) => [name, valueIn(cell)]));
}

/** The tool that runs a scenario's commands: the first that a rule with `runs` names, or else Claude Code's. */
export function shellToolOf({ rules }: ToolPolicy): string {
  const names = rules.flatMap(({ runs, tools }) => (runs ? tools : []));
  return names.find((name) => !name.includes('*')) ?? names[0]?.replaceAll('*', 'Bash') ?? 'Bash';
}
