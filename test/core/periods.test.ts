import { it } from 'node:test';
import { expect } from 'chai';
import { periodOf } from '../../src/core/budgets/period.js';

const HOUR = 3_600_000;
const START = { hour: /:00:00$/, day: /00:00:00$/, week: /Mon.*00:00:00$/, month: / 01,? .*00:00:00$/ };
const HOURS = { hour: [1, 1], day: [23, 25], week: [167, 169], month: [671, 745] };

for (const time_zone of ['UTC', 'Europe/Berlin', 'America/New_York', 'Asia/Kathmandu']) {
  it(`periods in ${time_zone} follow one another by its calendar, across changes of the clocks`, () => {
    const clock = new Intl.DateTimeFormat('en-GB', {
      timeZone: time_zone,
      hourCycle: 'h23',
      weekday: 'short',
      ...Object.fromEntries(['day', 'hour', 'minute', 'second'].map((field) => [field, '2-digit'])),
    });
    for (const [per, start] of Object.entries(START)) {
      const budget = { per, time_zone };
      let time = periodOf(budget, Date.parse('2026-10-24T11:11:11Z')).ends_at;
      for (let count = 0; count < 24; count++) {
        const period = periodOf(budget, time);
        expect(clock.format(time)).to.match(start);
        expect((period.ends_at - time) / HOUR).to.be.within(...HOURS[per]);
        // A copy has nothing cached.
        expect(periodOf({ ...budget }, period.ends_at - 1)).to.deep.equal(period);
        time = period.ends_at;
      }
    }
  });
}
