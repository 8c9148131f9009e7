import { compare, figure, perSecond } from '../parts/compare.js';
import { forEach, startHoldpoint, startPeers, stopAll } from '../parts/gateways.js';
import { startProvider } from '../parts/traffic.js';
import { chatBody, openClient } from '../parts/client.js';

const CONNECTIONS = 32;
const BODY = chatBody();
const GUARDED = 'Holdpoint, labels, 3 budgets, 20 tool rules';

const withGuards = (policy) => ({
  ...policy,
  labels: ['team', 'customer'],
  budgets: {
    ...policy.budgets,
    claims: { max_cost: 1_000_000, per: 'week', when: 'labels.team == "claims"' },
    customer: { max_cost: 1_000_000, per: 'day', each: 'customer' },
  },
  tools: {
    rules: Array.from({ length: 20 }, (_, index) => ({
      name: `rule_${index}`,
      tool: `tool_${index}`,
      args: { amount: 'double' },
      when: 'args.amount > 100.0',
      decision: 'ask',
    })),
  },
});

const loadOn = (server, seconds) => async () => {
  const clients = await Promise.all(
    Array.from({ length: CONNECTIONS }, (_, index) => {
      const labels = server.labelled && { 'x-holdpoint-labels': `team=claims,customer=c${index}` };
      return openClient({ ...server, headers: { ...server.headers, ...labels } }, `plan-${index}`);
    }),
  );
  const rate = await perSecond(CONNECTIONS, seconds, (index) => clients[index].send(BODY));
  for (const client of clients) client.close();
  return rate;
};

export async function measure({ isolated }) {
  const provider = await startProvider();
  const servers = {
    Holdpoint: await startHoldpoint(provider),
    [GUARDED]: { ...(await startHoldpoint(provider, { more: withGuards })), labelled: true },
    'Holdpoint, 10× models, plans, history': await startHoldpoint(provider, { scale: 10 }),
    ...(await startPeers(provider, isolated)),
  };
  // V8 is still compiling after one round, and on two cores that takes time from the server.
  for (const server of Object.values(servers)) await loadOn(server, 8)();
  const title = `Gateway on SQLite, 1 KB body, ${CONNECTIONS} connections`;
  const rates = await compare(
    title,
    'requests a second',
    forEach(servers, (server) => loadOn(server, 2)),
  );
  if (isolated) {
    figure("times Portkey's rate", rates.Holdpoint / rates.Portkey);
    figure('the same, with labels, budgets and rules', rates[GUARDED] / rates.Portkey);
  }
  await stopAll(servers);
}
