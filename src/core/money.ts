import * as z from 'zod';

/** An exact amount in 10⁻¹⁸ dollars: fine enough for one token of the cheapest model. */
export type Money = bigint;

/** An exact amount as it is stored and shown: a decimal string of US dollars, such as "2.50". */
export type Dollars = string;

const DECIMALS = 18;
export const DOLLAR: Money = 10n ** BigInt(DECIMALS);

const DECIMAL = /^(\d{1,30})(?:\.(\d{1,40}))?(?:e([+-]?\d{1,2}))?$/i;

const powers: bigint[] = [];
const tenTo = (exponent: number): bigint => (powers[exponent] ??= 10n ** BigInt(exponent));

/** Reads a non-negative amount, or gives undefined for anything that it cannot hold exactly. */
export function parseMoney(amount: string | number): Money | undefined {
  const [, whole, fraction = '', exponent = '0'] = DECIMAL.exec(String(amount)) ?? [];
  if (whole === undefined) return undefined;
  const digits = whole + fraction;
  const shift = DECIMALS - fraction.length + Number(exponent);
  if (digits.length + shift > 30 + DECIMALS) return undefined;
  if (shift >= 0) return BigInt(digits) * tenTo(shift);
  const divisor = tenTo(-shift);
  return BigInt(digits) % divisor === 0n ? BigInt(digits) / divisor : undefined;
}

/** For amounts that were already checked, where a bad one is a bug. */
export function money(amount: Dollars): Money {
  const parsed = parseMoney(amount);
  if (parsed === undefined) throw new RangeError(`"${amount}" is not an amount of dollars.`);
  return parsed;
}

export function dollars(amount: Money): Dollars {
  if (amount < 0n) return `-${dollars(-amount)}`;
  const digits = amount.toString().padStart(DECIMALS + 1, '0');
  const point = digits.length - DECIMALS;
  let end = digits.length;
  while (end > point + 2 && digits[end - 1] === '0') end--;
  return `${digits.slice(0, point)}.${digits.slice(point, end)}`;
}

const AN_AMOUNT = 'must be an amount of dollars that is not negative, such as 2.50, with no sign or comma';

/** An amount as people type it, a number or a decimal string, in its one stored spelling. */
export const dollarsSchema = z
  .union([z.number(), z.string()], { error: AN_AMOUNT })
  .transform((amount, context): Dollars => {
    const parsed = parseMoney(amount);
    if (parsed !== undefined) return dollars(parsed);
    context.issues.push({ code: 'custom', message: AN_AMOUNT, input: amount });
    return z.NEVER;
  });
