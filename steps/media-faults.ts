import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Given } from '@cucumber/cucumber';
import { expect } from 'chai';
import { openJournal } from '../src/testing/journal.js';
import { repliesOf } from '../src/testing/replies.js';
import { DESCRIPTION } from './media-journal-state.js';
import { scenarioOf } from './world.js';

const cutOff = {
  choices: [{ message: { content: DESCRIPTION.text }, finish_reason: 'length' }],
  usage: { prompt_tokens: 10, completion_tokens: 1000 },
};
const ANSWERS = {
  'in prose': { text: 'An editor is open.' },
  'in another shape': { text: '{"summary": "An editor is open."}' },
  'with no words': { text: '{"description": " "}' },
  'up to its token limit': { raw: JSON.stringify(cutOff) },
  'in a code fence': { text: `Here it is:\n\`\`\`json\n${DESCRIPTION.text}\n\`\`\`` },
  'with further keys': { text: '{"description": "An editor is open.", "apps": ["vim"]}' },
  'that the key is wrong': { status: 401 },
};

Given(/^"([^"]*)" will answer ((?:in|with|up|that) .*)$/, function (model, how) {
  expect(ANSWERS).to.have.property(how);
  repliesOf(scenarioOf(this)).queue(model, { frame: ANSWERS[how] });
});

Given('the segment has an unreadable {string}', async function (name) {
  const { folder } = await openJournal(scenarioOf(this));
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, name), '{"_processing": {"state": "anal');
});
