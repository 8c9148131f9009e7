import assert from 'node:assert/strict';
import { describe } from 'node:test';
import { type Door, DOORS } from '../doors.js';
import { AI_CALLERS } from './ai.js';
import { ANTHROPIC_CALLERS } from './anthropic.js';
import type { Caller, Failure } from './caller.js';
import { OPENAI_CALLERS } from './openai.js';

export const CALLERS = [...OPENAI_CALLERS, ...ANTHROPIC_CALLERS, ...AI_CALLERS];

/** Declares tests for every way of calling, through each door. */
export function forEachCaller(declare: (caller: Caller, door: Door) => void): void {
  for (const door of DOORS) {
    for (const caller of CALLERS) {
      describe(`${caller.name}, through ${door.name}`, { timeout: 60_000 }, () => declare(caller, door));
    }
  }
}

/** Why a call failed, which it must. */
export function failureOf({ read }: Pick<Caller, 'read'>, call: Promise<unknown>): Promise<Failure> {
  return call.then((reply) => assert.fail(`The call succeeded: ${JSON.stringify(reply)}`), read);
}
