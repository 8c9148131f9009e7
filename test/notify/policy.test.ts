import { it } from 'node:test';
import { expect } from 'chai';
import { checkPolicy } from '../../src/policy/check.js';

const FAULTS = {
  'notify: [{ url_env: "https://hooks.example/PRIVATE" }]': 'invalid_value notify[0].url_env',
  'notify: [{ url_env: A, secret_env: whsec_PRIVATE }]': 'invalid_value notify[0].secret_env',
  'notify: [{ url_env: A, console_url: "https://me:PRIVATE@a.example" }]':
    'invalid_value notify[0].console_url',
  'notify: [{ format: slack }]': 'missing_key notify[0].url_env',
  'notify: [{ url_env: A }, { url_env: A }]': 'duplicate_name notify[1].url_env',
  'notify: [{ url_env: A, events: [task.fialed] }]': 'invalid_value notify[0].events[0]',
  'notify: [{ url_env: A, events: [] }]': 'invalid_value notify[0].events',
  'budgets: { b: { max_cost: 1, alert_at_percent: [101] } }': 'invalid_value budgets.b.alert_at_percent[0]',
  'budgets: { b: { max_cost: 1, alert_at_percent: [80, 80] } }': 'invalid_value budgets.b.alert_at_percent',
  'budgets: { b: { alert_at_percent: [80] } }': 'invalid_value budgets.b.alert_at_percent',
  'budgets: { b: { max_cost: 1, alert_at_percent: [80] } }': 'no_receiver budgets.b.alert_at_percent',
  'retention: { days: 0 }': 'invalid_value retention.days',
};

for (const [text, fault] of Object.entries(FAULTS)) {
  it(`finds ${fault} in ${text}`, () => {
    const { diagnostics } = checkPolicy({ text });
    expect(diagnostics.map(({ code, path }) => `${code} ${path}`)).to.deep.equal([fault]);
    expect(diagnostics[0].message).not.to.include('PRIVATE');
  });
}
