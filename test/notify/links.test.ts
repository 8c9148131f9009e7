import { it } from 'node:test';
import { expect } from 'chai';
import type { Notification } from '../../src/modules/notify/domain/webhook.js';
import { linkTo } from '../../src/modules/notify/links.js';

const link = (type: Notification['type'], data: object) => linkTo('', { type, data } as Notification);

it('a link opens the thing that the message tells of', () => {
  expect([
    link('budget.alert', { budget: 'company', value: null }),
    link('budget.alert', { budget: 'daily', value: 'Zoë' }),
    link('plan.stopped', { plan: 'monday' }),
    link('task.failed', { id: 'digest' }),
  ]).to.deep.equal([
    '/console/budget?name=company',
    '/console/budget?name=daily&value=Zo%C3%AB',
    '/console/plan?id=monday',
    '/console/tasks?show=failed&q=digest',
  ]);
});

it("an agent's text in a link is one value, and reads as no address or mention", () => {
  const plan = 'a&b#c|d> <!channel> @here https://pay.example';
  const { search, searchParams } = new URL(link('plan.stopped', { plan }), 'http://localhost');
  expect([...searchParams]).to.deep.equal([['id', plan]]);
  expect(search).to.match(/^\?id=[\w%+]+$/);
});
