import { it } from 'node:test';
import { expect } from 'chai';
import fc from 'fast-check';
import { entryOf, FORMS, recordedEvent, storedEntry } from '../../src/engine/audit/forms.js';
import { listOf } from '../../src/engine/layout.js';

const POLICY = '["AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAE","r1"]';
const REQUEST = '[9,5,["openai",true,false,80],[false],true,false,"b","m","t",{"task":"x"}]';
const SHOWN_REQUEST =
  '"request":{"input_tokens":9,"max_output_tokens":5,"needs":{"api":"openai","tool_calling":true,"vision":false,"length_at_most":80},"options":{"cache_control":false},"retry":true,"alone":false,"budget":"b","model":"m","tier":"t","task":"x","kind":"chat","choices":1}';
const shown = (start, facts) =>
  `{"timestamp":"1970-01-01T00:00:00.007Z",${start},"context":{"actor":"k","policy_revision":"r1","policy_hash":"${'1'.padStart(64, '0')}"${facts}}}`;

// Users' chains have these texts in their hashes. Never change a line: add a form, and a line for it.
const RELEASED = {
  [`[0,["plan_stop","allowed","k",${POLICY},"Why.",{"a":null},"rule"]]`]: shown(
    '"event_type":"plan_stop","guard_name":"rule","result":"allowed","reason":"Why."',
    ',"a":null',
  ),
  [`[0,["metadata_load","allowed","k",${POLICY},"Why.",{}]]`]: shown(
    '"event_type":"metadata_load","result":"allowed","reason":"Why."',
    '',
  ),
  [`[1,["k",${POLICY},3,["h","0.50","m","policy","s",${REQUEST},{"team":"a"},"p"]]]`]: shown(
    '"event_type":"call","guard_name":null,"result":"allowed","reason":"Step 3 on \\"m\\", with $0.50 held."',
    `,"hold_id":"h","held":"0.50","model":"m","source":"policy","suggested":"s",${SHOWN_REQUEST},"labels":{"team":"a"},"parent":"p","output_limit":null,"is_retry":false`,
  ),
  [`[1,["k",${POLICY},3,["h","0.50","m","policy",null,[],null,null,{"is_retry":true}]]]`]: shown(
    '"event_type":"call","guard_name":null,"result":"allowed","reason":"A retry on \\"m\\", with $0.50 held."',
    ',"hold_id":"h","held":"0.50","model":"m","source":"policy","suggested":null,"request":{"kind":"chat","choices":1},"is_retry":true,"output_limit":null',
  ),
  [`[2,["k",${POLICY},"Why.",["call_cap",{"n":1},${REQUEST},{"team":"a"},"p"],"rule"]]`]: shown(
    '"event_type":"call","guard_name":"rule","result":"denied","reason":"Why."',
    `,"code":"call_cap","details":{"n":1},${SHOWN_REQUEST},"labels":{"team":"a"},"parent":"p"`,
  ),
  [`[3,["k",${POLICY},["h","m","0.50","0.10",[9,5,"m-1"]]]]`]: shown(
    '"event_type":"settlement","guard_name":null,"result":"allowed","reason":"Charged $0.10 for \\"m\\" against a hold of $0.50."',
    ',"hold_id":"h","model":"m","held":"0.50","cost":"0.10","usage":{"input_tokens":9,"output_tokens":5,"model":"m-1"},"estimated":false,"failed":false',
  ),
  [`[3,["k",${POLICY},["h","m","0.50","0.50",null,{"estimated":true}],{"type":"expiry"}]]`]: shown(
    '"event_type":"expiry","guard_name":null,"result":"allowed","reason":"Charged $0.50, estimated, for \\"m\\" against a hold of $0.50."',
    ',"hold_id":"h","model":"m","held":"0.50","cost":"0.50","estimated":true,"failed":false',
  ),
};

it('makes the same text of each form as when it was released', () => {
  for (const [entry, text] of Object.entries(RELEASED))
    expect(JSON.stringify(entryOf({ plan: 'p', at: 7, entry }))).to.equal(text);
  const pinned = new Set(Object.keys(RELEASED).map((entry) => JSON.parse(entry)[0]));
  expect([...pinned]).to.deep.equal([...FORMS.keys()]);
});

it('reads the same event from a form as from its whole entry, and stores that event as it was', () => {
  for (const [entry, text] of Object.entries(RELEASED)) {
    const event = recordedEvent({ plan: 'p', at: 7, entry });
    const { step, reason, rule, ...values } = event;
    expect(recordedEvent({ plan: 'p', at: 7, entry: text })).to.deep.include({ ...values, rule });
    expect(storedEntry(event)).to.equal(entry);
  }
});

it('restores any object from its list, whichever fields are absent, new or at their defaults', () => {
  const inner = listOf(['x']);
  const layout = listOf(['a', 'b', ['c', inner], 'd'], { b: null, d: 1, e: false });
  const value = fc.constantFrom(0, 1, '', false, true, [], [null], { f: 1 });
  const orNull = fc.option(value);
  const fields = fc.record(
    {
      a: value,
      b: orNull,
      c: fc.record({ x: value, y: orNull }, { requiredKeys: [] }),
      d: value,
      e: orNull,
      f: orNull,
    },
    { requiredKeys: ['b', 'd', 'e'] },
  );
  const property = fc.property(fields, (each) => {
    expect(layout.restore(JSON.parse(JSON.stringify(layout.store(each))))).to.deep.equal(each);
  });
  fc.assert(property, { seed: 3, numRuns: 1000 });
  expect(layout.store({ a: 'kept', b: null, d: 1, e: false })).to.deep.equal(['kept']);
});
