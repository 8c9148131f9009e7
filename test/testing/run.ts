import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Writable } from 'node:stream';
import { DEFAULT_LIMITS } from '../../src/index.js';
import { runFeatures } from '../../src/review/run.js';

export function runFolder(directory, options = {}) {
  return runFeatures({
    policy: { file: join(directory, 'holdpoint.yaml') },
    paths: [directory],
    cwd: directory,
    env: {},
    limits: DEFAULT_LIMITS,
    output: new Writable({ write: (_chunk, _encoding, done) => done() }),
    ...options,
  });
}

export async function runScenarios(text, scenarios, options = {}) {
  const directory = mkdtempSync(join(tmpdir(), 'holdpoint-test-'));
  try {
    writeFileSync(join(directory, 'some.feature'), `Feature: Some\n${scenarios}\n`);
    return await runFolder(directory, { policy: { text, directory }, ...options });
  } finally {
    rmSync(directory, { recursive: true });
  }
}

/** A policy with every kind of rule. */
export const EVERY_RULE = `
models:
  wren: { tool_calling: false, vision: true, context_tokens: 8000, price: { input: 1, output: 1 } }
  atlas: { tool_calling: true, vision: true, context_tokens: 90000, price: { input: 3, output: 15 } }
  sage: { price: { input: 30, output: 150 } }
  sage-shared: { price: { input: 30, output: 1 } }
routing:
  default_model: atlas
  tiers:
    default: atlas
    plan: { model: wren, fallbacks: [atlas], requires: { tool_calling: true, vision: true, min_context_tokens: 4000 } }
guards:
  cost: { input_above: 20, output_above: 500 }
  data_policy: { model_patterns: ['*-shared', 'free-*'] }
  custom:
    - { name: resellers, when: 'pick.provider == "bazaar"' }
    - { name: betas, when: 'pick.model.endsWith("-beta")' }
guardrails:
  max_steps: 2
  max_tool_calls: 1000
  max_cost: 5
  max_seconds: 60
  max_repeats: 3
  call_caps: { image: 0, chat: 4 }
  required_confirmations: [pay, 'say "hi"']
budgets:
  support: { max_cost: 100 }
  small: { max_cost: 1 }
gates:
  nightly:
    settings: { region: string, live: bool }
    request: { images: { type: int, default: 0 } }
    rules:
      - { code: unsafe, require: 'settings.region == "eu"' }
      - { code: unsafe, when: settings.live, require: request.images <= 10 }
      - { code: unsafe, when: settings.live, require: request.images <= 20 }
    grants: { call_caps: { image: request.images } }
`;
