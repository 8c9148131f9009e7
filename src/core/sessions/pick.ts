import { accept, type Outcome, type Refused, refuse } from '../refusal.js';

export interface ModelPick {
  /** The pick as it was typed. */
  readonly raw: string;
  readonly model: string;
  readonly display_provider: string | null;
}

const FLAG = '--provider';

function badPick(problem: string): Refused {
  return refuse('invalid_request', `${problem} A pick is a model's name, with an optional ${FLAG} NAME.`);
}

export function parsePick(raw: string): Outcome<ModelPick> {
  const words = raw.split(/\s+/).filter(Boolean);
  const nameWords: string[] = [];
  let provider: string | undefined;
  for (let index = 0; index < words.length; index++) {
    const word = words[index] ?? '';
    if (!word.startsWith('--')) {
      nameWords.push(word);
      continue;
    }
    if (word !== FLAG && !word.startsWith(`${FLAG}=`)) return badPick(`${word} is not a known flag.`);
    if (provider !== undefined) return badPick(`${FLAG} is given twice.`);
    provider = word === FLAG ? words[++index] : word.slice(FLAG.length + 1);
    if (provider === undefined || provider.startsWith('--')) return badPick(`${FLAG} has no name after it.`);
  }
  if (nameWords.length === 0) return badPick('The pick names no model.');
  const unquoted = provider?.replace(/^(["'])(.*)\1$/, '$2');
  return accept({ raw, model: nameWords.join(' '), display_provider: unquoted || null });
}
