import * as z from 'zod';
import { describeValue, type PlacedFault } from '../../core/faults.js';
import { isMapping } from '../../core/json.js';
import type { DroppedTier, Routing, RoutingMode, Tier } from '../../core/routing/tier.js';
import type { TierRule } from '../../core/rules/rule.js';
import { readRequirements, requiresSchema } from '../rules/tiers.js';
import { FACTS } from '../key-facts.js';
import { type Member, textSchema } from '../section.js';

const modeSchema = z.enum(['active', 'shadow']).optional();

const tierSchema = z.strictObject({
  model: textSchema
    .describe('The model that serves this tier.')
    .register(FACTS, { noun: 'The model of the tier {2}' }),
  fallbacks: z
    .array(textSchema)
    .nullish()
    .describe('Models to try next, in order.')
    .register(FACTS, { noun: 'The list of fallbacks of the tier {2}', triedInTurn: true }),
  use_worker_default: z
    .boolean()
    .optional()
    .describe('Whether its work may go to the worker default. Default: true.')
    .register(FACTS, {
      noun: 'Whether the tier {2} may use the worker default',
      loosestFirst: [true, false],
    }),
  requires: requiresSchema
    .nullish()
    .describe('What a model needs to serve this tier. A key that is false requires nothing.'),
  mode: modeSchema
    .describe('Default: routing.mode.')
    .register(FACTS, { noun: 'The mode of the tier {2}', loosestFirst: ['shadow', 'active'] }),
});

export const routingSchema = z.strictObject({
  mode: modeSchema
    .describe('In shadow mode, tiers only suggest their models. Default: active.')
    .register(FACTS, { noun: 'The mode of routing', loosestFirst: ['shadow', 'active'] }),
  default_model: textSchema
    .optional()
    .describe('The worker default, unless a worker is given another.')
    .register(FACTS, { noun: 'The default model' }),
  tiers: z
    .record(
      z.string(),
      z.union([textSchema, tierSchema]).register(FACTS, {
        noun: 'The tier {2}',
        entry: { added: ['looser', 'Its model runs without consent.'], removed: ['other', ''] },
      }),
    )
    .nullish()
    .describe("Kinds of work, each with a model's name or a mapping."),
});

/** Reads as much as it can: the mode of a tier with a fault still matters. */
function readTier(name: string, member: Member, mode: RoutingMode): Tier {
  member.checkName();
  const bare: Tier = { name, model: '', fallbacks: [], use_worker_default: true, mode };
  if (typeof member.value === 'string') return { ...bare, model: member.read(textSchema) ?? '' };
  if (!isMapping(member.value)) {
    member.fail(
      'wrong_type',
      `must be a model's name or a mapping, but it is ${describeValue(member.value)}.`,
    );
    return bare;
  }
  const tier = member.section(tierSchema);
  return {
    name,
    model: tier.read('model') ?? '',
    fallbacks: tier.read('fallbacks') ?? [],
    use_worker_default: tier.read('use_worker_default') ?? true,
    mode: tier.read('mode') ?? mode,
  };
}

export function readRouting(member: Member): {
  routing: Routing;
  rules: TierRule[];
  dropped: Map<string, PlacedFault[]>;
} {
  const section = member.section(routingSchema);
  const mode = section.read('mode') ?? 'active';
  const tiers = new Map<string, Tier>();
  const rules: TierRule[] = [];
  const dropped = new Map<string, DroppedTier>();
  const faults = new Map<string, PlacedFault[]>();
  for (const [name, value] of section.member('tiers').entries()) {
    const entry = value.withOwnFaults();
    const tier = readTier(name, entry, mode);
    const requirements = readRequirements(entry.child('requires'), name);
    if (entry.faults.length === 0) {
      tiers.set(name, tier);
      rules.push(...requirements);
      continue;
    }
    faults.set(name, entry.faults);
    dropped.set(name, { fault: entry.faults.map(({ message }) => message).join(' '), mode: tier.mode });
  }
  const default_model = section.read('default_model') ?? null;
  return { routing: { mode, default_model, tiers, dropped }, rules, dropped: faults };
}
