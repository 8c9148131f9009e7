// Checks of any text or JSON that an interface has given.
import { readdirSync } from 'node:fs';
import { defineParameterType, Then } from '@cucumber/cucumber';
import { expect } from 'chai';
import { earlier } from '../src/testing/expect.js';
import { wordsIn } from '../test/server/support/client.js';
import { everythingIn } from '../test/server/support/store-text.js';
import { eventsOf } from './replies.js';
import { responseOf, resultOf } from './rpc.js';
import { filled, lastExchange, lastRun, providersOf, siteOf } from './site.js';
import { differencesFrom } from './values.js';

const browserOf = (world) => earlier(siteOf(world).browser, 'When the browser opens "/"');
const fileText = (world, name: string) => siteOf(world).terminal.read(name);

function requestTo(world, name: string) {
  return earlier(providersOf(world).byName[name].requests.at(-1), `a request that reaches "${name}"`);
}

// In the name of a thing, "" stands for any name.
const TEXTS = {
  'standard output': (world) => ({ text: lastRun(world).stdout }),
  'standard error': (world) => ({ text: lastRun(world).stderr }),
  'the file ""': (world, name) => ({ text: fileText(world, name) }),
  'the folder ""': (world, name) => ({ text: readdirSync(siteOf(world).terminal.pathOf(name)).join('\n') }),
  'the reply': lastExchange,
  "the stream's text": (world) => ({ text: wordsIn(lastExchange(world).text) }),
  'the request to ""': requestTo,
  'the page': browserOf,
  'the store': async (world) => ({ text: await everythingIn(world.store) }),
};

const DOCUMENTS = {
  'the JSON output': (world) => JSON.parse(lastRun(world).stdout),
  'the output of ""': async (world, command) =>
    JSON.parse((await siteOf(world).terminal.run(command)).stdout),
  'the JSON Lines file ""': (world, name) =>
    fileText(world, name)
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line)),
  "the reply's headers": (world) => lastExchange(world).headers,
  'the reply': (world) => JSON.parse(lastExchange(world).text),
  'the stream': (world) => eventsOf(world).map(({ data }) => data),
  'the response': responseOf,
  'the result': resultOf,
  'the request to ""': requestTo,
  'the list of requests to ""': (world, name) => providersOf(world).byName[name].requests,
  'the log': (world) => siteOf(world).server.log,
  "the log's last line": (world) => siteOf(world).server.log.at(-1),
  'the page': (world) => browserOf(world).parts,
  'the browser': (world) => ({ path: browserOf(world).page.sent.path, cookie: browserOf(world).cookie }),
};

/** Gives a function that reads the thing that `words` name, as it is at that moment. */
async function readerOf(world: object, things: object, words: string) {
  const name = await filled(world, words.split('"')[1] ?? '');
  return () => things[words.replace(/".*"/, '""')](world, name);
}

// An editor finds a parameter type only if its expression is a literal.
defineParameterType({
  name: 'text',
  regexp:
    /standard (?:output|error)|the (?:reply|stream's text|page|store|(?:file|folder|request to) "[^"]*")/,
  transformer(words) {
    return readerOf(this, TEXTS, words);
  },
});

defineParameterType({
  name: 'json',
  regexp:
    /the (?:JSON output|reply's headers|reply|stream|response|result|log's last line|log|page|browser|(?:output of|JSON Lines file|request to|list of requests to) "[^"]*")/,
  transformer(words) {
    return readerOf(this, DOCUMENTS, words);
  },
});

Then('{text}{soon} contains {string}', async function (read, when, typed) {
  const part = await filled(this, typed);
  await when(async () => expect((await read()).text).to.include(part));
});

Then('{text} contains {string} and then {string}', async function (read, first, second) {
  const { text } = await read();
  expect(text).to.include(first);
  expect(text.slice(text.indexOf(first))).to.include(second);
});

// What must not be given away must not be in a header either.
Then('{text} does not contain {string}', async function (read, part) {
  const { headers = {}, text } = await read();
  expect(`${Object.entries(headers).join('\n')}\n${text}`).not.to.include(await filled(this, part));
});

// A table's columns, which are two or more spaces apart, are written with " | " between them.
Then('{text} has the row {string}', async function (read, row) {
  const lines = (await read()).text.split('\n');
  expect(lines.map((line) => line.trim().replace(/ {2,}/g, ' | '))).to.include(await filled(this, row));
});

Then('{text} is exactly:', async function (read, expected) {
  expect((await read()).text.replace(/\n+$/, '')).to.equal(expected);
});

Then('{text} is empty', async function (read) {
  expect((await read()).text).to.equal('');
});

Then('{json}{soon} has:/have:', async function (read, when, table) {
  const differences = await differencesFrom(this, table);
  await when(async () => {
    const document = await read();
    const found = differences(document);
    if (found.length > 0) expect.fail(`${found.join('\n')}\nIn: ${JSON.stringify(document).slice(0, 2000)}`);
  });
});

Then('{json} is:', async function (read, expected) {
  expect(await read()).to.deep.equal(JSON.parse(await filled(this, expected)));
});
