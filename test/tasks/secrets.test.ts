import { it } from 'node:test';
import { expect } from 'chai';
import { Secrets } from '../../src/modules/tasks/runners/secrets.js';
import { checkPolicy } from '../../src/policy/check.js';

const { policy } = checkPolicy({ text: 'notify: [{ url_env: A, secret_env: B }]' });
const POSTGRES = 'postgres://ann:pw@db.example/books';

for (const [what, env, store] of [
  ["a receiver's address and secret", { A: 'https://hooks.example/1', B: 'whsec_c2VjcmV0' }],
  ["a vendor's key that the policy does not name", { OPENAI_API_KEY: 'sk-0123456789' }],
  ["the store's URL, under any name", { DATABASE_URL: POSTGRES }, POSTGRES],
  ['the URL of a store that is not in use', { HOLDPOINT_STORE: POSTGRES }],
  ["the store's password", { PGPASSWORD: 'postgres' }, 'postgres://db.example/books'],
  ["a collector's credentials", { OTEL_EXPORTER_OTLP_HEADERS: 'authorization=abc' }],
] as [string, Record<string, string>, string?][]) {
  it(`keeps ${what} from a program`, () => {
    const harmless = { PATH: '/usr/lib/postgresql/bin' };
    const secrets = new Secrets(() => policy, [env], store);
    expect(secrets.removedFrom({ ...env, ...harmless })).to.deep.equal(harmless);
  });
}

it('leaves a program its own ways into Holdpoint, and to its own database', () => {
  const env = { HOLDPOINT_STORE: '/srv/state.db', OPENAI_API_KEY: 'hp_0123456789', PGPASSWORD: 'its own' };
  expect(new Secrets(() => policy, [env], '/srv/state.db').removedFrom(env)).to.deep.equal(env);
});
