import { labelled, quoted } from '../gherkin.js';
import type { KeyMutator, Mutant } from './mutant.js';

function lifted(at: Mutant['at'], value: string, title: string): Mutant[] {
  const draft = [
    ...labelled({ [String(at[1])]: value }),
    'When the agent makes a call',
    'Then the call is refused with "invalid_request"',
  ];
  return [{ at, change: 'removed', title, drafts: () => [draft] }];
}

export const requiredLabelMutants: KeyMutator = ({ at, written }) =>
  written === true ? lifted(at, '', `A call needs the label ${quoted(String(at[1]))}`) : [];

export const labelValueMutants: KeyMutator = ({ at }) =>
  lifted(at, 'unheard_of', `The label ${quoted(String(at[1]))} has only its own values`);
