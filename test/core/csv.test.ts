import { it } from 'node:test';
import { expect } from 'chai';
import { csvText } from '../../src/text/csv.js';

it('a spreadsheet neither runs nor respells a field of CSV', () => {
  const fields = {
    Zoë: 'Zoë',
    42: '42',
    '007': "'007",
    '1e5': "'1e5",
    true: "'true",
    'Jan 5': "'Jan 5",
    MARCH1: "'MARCH1",
    'dec-24': "'dec-24",
    'Sep 1, 2026': `"'Sep 1, 2026"`,
    May: 'May',
    'marketing-1': 'marketing-1',
    '=1+1': "'=1+1",
    '-2': "'-2",
    '@SUM(A1)': "'@SUM(A1)",
    'a,"b"': '"a,""b"""',
    'a;=1+1': `"a;'=1+1"`,
  };
  expect(Object.keys(fields).map(csvText)).to.deep.equal(Object.values(fields));
});
