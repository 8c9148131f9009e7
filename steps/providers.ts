import { Given, Then } from '@cucumber/cucumber';
import { expect } from 'chai';
import { amendPolicy } from '../src/testing/scenario-policy.js';
import { fieldsIn, providersOf, siteOf } from './site.js';
import { scenarioOf } from './world.js';

const support = () => import('../test/server/support/gateway.js');

// They are "main" and "spare", which speak OpenAI's API, and "claude". The gateway starts when a step needs it.
Given('(a gateway in front of )scripted providers', async function () {
  const { startProviders, PROVIDER_KEYS } = await support();
  const site = siteOf(this);
  const { section } = (site.providers = await startProviders());
  const scenario = scenarioOf(this);
  scenario.policy = amendPolicy(scenario.policy, { providers: section }, scenario.limits);
  Object.assign(site.terminal.env, PROVIDER_KEYS, { PATH: process.env.PATH });
  site.placeholders
    .set('providers', JSON.stringify(section))
    .set('spare', section.spare.base_url)
    .set('spare_host', new URL(section.spare.base_url).host);
});

/** The fields are those of a `ScriptedReply`, but `pause` only says where: `start` or `middle`. */
async function replyWith(world: object, { pause: at, ...fields }) {
  const pause = at && { at, until: providersOf(world).pause.until };
  return { ...(await support()).USUAL_REPLY, ...fields, pause };
}

Given(/^"(\w+)" will (always )?reply with "(.*)"$/, async function (name, always, typed) {
  const reply = await replyWith(this, await fieldsIn(this, typed));
  providersOf(this).byName[name][always ? 'always' : 'script'](reply);
});

Given('{string} will reply{with-fields}, sending:', async function (name, fields, body) {
  const raw = `${body}\n\n`;
  // A script can only pause half way, so a pause at the end needs a second half of padding.
  const sent =
    fields.pause === 'end' ? { raw: raw + '\n'.repeat(Buffer.byteLength(raw)), pause: 'middle' } : { raw };
  providersOf(this).byName[name].script(await replyWith(this, { ...fields, ...sent }));
});

Given('{string} refuses connections', function (name) {
  return providersOf(this).byName[name].close();
});

Then(/^(?:"(\w+)"|the providers) got (\d+) requests?$/, function (name, count) {
  const { byName, requests } = providersOf(this);
  expect(name ? byName[name].requests : requests()).to.have.length(Number(count));
});
