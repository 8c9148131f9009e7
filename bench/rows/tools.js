import { strictEqual } from 'node:assert';
import { openHoldpoint } from '../../dist/index.js';
import { compare, figure, secondsFor } from '../parts/compare.js';
import { sized } from '../parts/size.js';

const CHECKS = sized(5000);
const onAmount = (name, tool, limit, decision) => ({
  name,
  tool,
  args: { amount: 'double' },
  when: `args.amount > ${limit}.0`,
  decision,
});

/** Two rules are on the tool that is called. The others are on other tools, and a tenth of those are patterns. */
function checksWith(count) {
  const others = Array.from({ length: count - 2 }, (_, index) =>
    onAmount(`other_${index}`, `tool_${index}${index % 10 === 0 ? '_*' : ''}`, index, 'deny'),
  );
  const rules = [
    onAmount('large', 'refund', 100, 'ask'),
    onAmount('huge', 'refund', 10_000, 'deny'),
    ...others,
  ];
  return async () => {
    const engine = openHoldpoint({ policy: { document: { tools: { rules } } }, store: 'memory' });
    const check = (amount) =>
      engine.checkTools({ plan: 'bench', calls: [{ name: 'refund', arguments: { amount } }] });
    strictEqual((await check(20_000)).error.code, 'tool_denied');
    const seconds = await secondsFor(async () => {
      for (let done = 0; done < CHECKS; done++) strictEqual((await check(done % 100)).ok, true);
    });
    await engine.close();
    return CHECKS / seconds;
  };
}

export async function measure() {
  const rates = await compare('Tool checks, in memory', 'checks a second', {
    '2 rules': checksWith(2),
    '200 rules': checksWith(200),
  });
  figure('times the cost, at 200 rules', rates['2 rules'] / rates['200 rules']);
}
