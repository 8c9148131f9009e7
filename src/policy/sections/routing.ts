import * as z from 'zod';
import { describeValue, type PlacedFault } from '../../core/faults.js';
import { isMapping } from '../../core/json.js';
import type { Requirements } from '../../core/routing/capabilities.js';
import type { DroppedTier, Routing, RoutingMode, Tier } from '../../core/routing/tier.js';
import { known } from '../catalogs/facts.js';
import { type Member, textSchema } from '../section.js';

const modeSchema = z.enum(['active', 'shadow']).optional();

const POSITIVE = { error: 'must be a whole number above 0' };

const requiresSchema = z.strictObject({
  tool_calling: z.boolean().optional().describe('The model must be able to call tools.'),
  reasoning: z.boolean().optional().describe('The model must be able to reason.'),
  vision: z.boolean().optional().describe('The model must be able to read images.'),
  min_context_tokens: z
    .union([z.int().positive(), z.literal(false)], POSITIVE)
    .optional()
    .describe('The smallest window that the model may have.'),
});

const tierSchema = z.strictObject({
  model: textSchema.describe('The model that serves this tier.'),
  fallbacks: z.array(textSchema).nullish().describe('Models to try next, in order.'),
  use_worker_default: z
    .boolean()
    .optional()
    .describe("false keeps the tier's work on its own models. Default: true."),
  requires: requiresSchema
    .nullish()
    .describe('What a model needs to serve this tier. false requires nothing.'),
  mode: modeSchema.describe('Default: routing.mode.'),
});

export const routingSchema = z.strictObject({
  mode: modeSchema.describe('shadow only records what the tiers would choose. Default: active.'),
  default_model: textSchema.optional().describe('The worker default, unless a worker is given another.'),
  tiers: z
    .record(z.string(), z.union([textSchema, tierSchema]))
    .nullish()
    .describe("Kinds of work, each with a model's name or a mapping."),
});

function readRequirements(member: Member): Requirements {
  const requires = member.section(requiresSchema);
  return known({
    tool_calling: requires.read('tool_calling'),
    reasoning: requires.read('reasoning'),
    vision: requires.read('vision'),
    min_context_tokens: requires.read('min_context_tokens') || undefined,
  });
}

/** Reads as much as it can: the mode of a tier with a fault still matters. */
function readTier(name: string, member: Member, mode: RoutingMode): Tier {
  member.checkName();
  const bare: Tier = { name, model: '', fallbacks: [], use_worker_default: true, requires: {}, mode };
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
    requires: readRequirements(tier.member('requires')),
    mode: tier.read('mode') ?? mode,
  };
}

export function readRouting(member: Member): { routing: Routing; dropped: Map<string, PlacedFault[]> } {
  const section = member.section(routingSchema);
  const mode = section.read('mode') ?? 'active';
  const tiers = new Map<string, Tier>();
  const dropped = new Map<string, DroppedTier>();
  const faults = new Map<string, PlacedFault[]>();
  for (const [name, value] of section.member('tiers').entries()) {
    const entry = value.withOwnFaults();
    const tier = readTier(name, entry, mode);
    if (entry.faults.length === 0) {
      tiers.set(name, tier);
      continue;
    }
    faults.set(name, entry.faults);
    dropped.set(name, { fault: entry.faults.map(({ message }) => message).join(' '), mode: tier.mode });
  }
  const default_model = section.read('default_model') ?? null;
  return { routing: { mode, default_model, tiers, dropped }, dropped: faults };
}
