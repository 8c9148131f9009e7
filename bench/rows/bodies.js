// The server's own CPU time for a conversation that grows turn by turn, and its longest pause for one awkward body.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { compare, figure } from '../parts/compare.js';
import {
  BARE,
  cpuFor,
  forEach,
  startBareProxy,
  startHoldpoint,
  startPeers,
  stopAll,
} from '../parts/gateways.js';
import { ANSWER, startProvider } from '../parts/traffic.js';
import { chatBody, messagesOf, openClient } from '../parts/client.js';
import { sized } from '../parts/size.js';

const TURNS = sized(20);
const SIZES = { '100 KB': [100_000, sized(8)], '1 MB': [1_000_000, 1] };
// Source code has about 0.25 tokens a byte, so a body fits the window that is 0.4 of its size, but must be counted.
const WINDOWS = { far: 10_000_000, 100_000: 40_000, 1_000_000: 400_000 };

function withWindows(policy) {
  for (const [name, context_tokens] of Object.entries(WINDOWS)) {
    policy.models[`window-${name}`] = { ...policy.models['model-0'], context_tokens };
    policy.routing.tiers[`window-${name}`] = { model: `window-${name}` };
  }
  return policy;
}

/** Each conversation goes on from one past, and grows from 0.9 to 1.1 of the size by turns that were never sent before. */
function cpuOfTurns(server, { model, plan }, past, bytes, conversations) {
  return async () => {
    const client = await openClient(server, plan);
    const milliseconds = await cpuFor(server, async () => {
      for (let conversation = 0; conversation < conversations; conversation++) {
        const messages = [...past];
        const plans = new Set();
        for (let turn = 0; turn < TURNS; turn++) {
          messages.push(...messagesOf(bytes / 100));
          const reply = await client.send(chatBody({ model }, messages));
          plans.add(/x-holdpoint-plan: (.*)/.exec(reply)?.[1]);
          messages.push(ANSWER);
        }
        assert.equal(plans.size, 1, 'The conversation did not stay in one plan.');
      }
    });
    client.close();
    return milliseconds / conversations / TURNS;
  };
}

const randomText = (letters, length) =>
  Array.from({ length }, () => letters[Math.floor(Math.random() * letters.length)]).join('');
const said = (content) => [{ role: 'user', content }];
const THAI = Array.from({ length: 46 }, (_, index) => String.fromCharCode(0xe01 + index));

// Each is made afresh, so that no count is remembered.
const AWKWARD = {
  '1 MB of Thai': () => said(randomText(THAI, 333_000)),
  '2 MB of padded text': () => said(randomText([' '.repeat(70), ' '.repeat(130), 'a'], 29_000)),
  '2 MB in 60,000 messages': () => Array.from({ length: 60_000 }, () => said(randomText('abcdef', 4))[0]),
};

const stallFor = (server, messages) => async () => {
  const body = chatBody({ model: 'tier:window-1000000' }, messages());
  const client = await openClient(server, 'awkward');
  await server.ask('watchStalls');
  // The watch sees a pause only between two of its own ticks.
  await sleep(10);
  const { status, start } = await client.post(body);
  assert.ok(status === 200 || start.includes('context_too_large'), start);
  await sleep(10);
  client.close();
  return server.ask('longestStall');
};

export async function measure({ isolated }) {
  const provider = await startProvider();
  const servers = {
    Holdpoint: await startHoldpoint(provider, { more: withWindows }),
    ...(await startPeers(provider, isolated)),
    'a proxy that parses': await startBareProxy(provider, { parses: true }),
  };
  const near = 'Holdpoint, near the window';
  const unnamed = 'Holdpoint, finding the run';
  for (const [size, [bytes, conversations]] of Object.entries(SIZES)) {
    const past = messagesOf(bytes * 0.9);
    const turns = (server, { window = 'far', plan = 'conversation' } = {}) =>
      cpuOfTurns(server, { model: `tier:window-${window}`, plan }, past, bytes, conversations);
    const contenders = {
      [near]: turns(servers.Holdpoint, { window: bytes }),
      [unnamed]: turns(servers.Holdpoint, { plan: null }),
      ...forEach(servers, turns),
    };
    // V8's compiler works on other threads for the first thousand requests, and its time would count.
    if (conversations > 1)
      for (let round = 0; round < 5; round++) for (const run of Object.values(contenders)) await run();
    const cpu = await compare(`A ${size} body`, 'ms of CPU', contenders);
    figure("times the bare proxy's, far from the window", cpu.Holdpoint / cpu[BARE]);
    figure("times the bare proxy's, near it", cpu[near] / cpu[BARE]);
    figure('finding the run, times naming the plan', cpu[unnamed] / cpu.Holdpoint);
  }
  for (const [what, messages] of Object.entries(AWKWARD)) {
    const stalls = forEach(servers, (server) => stallFor(server, messages));
    await compare(`Others wait for ${what}`, 'ms at most', stalls, 3);
  }
  await stopAll(servers);
}
