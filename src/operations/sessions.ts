import * as z from 'zod';
import { WORKERS } from '../core/permissions.js';
import * as sessions from '../engine/sessions/sessions.js';
import { action } from './operation.js';

export const SESSIONS = [
  action({
    name: 'session.create',
    summary: 'Opens a session on a model.',
    roles: WORKERS,
    input: sessions.createSchema,
    run: sessions.createSession,
  }),
  action({
    name: 'session.get',
    summary: "Gives a session's model, whether a turn is running, its pending switch and its notices.",
    roles: WORKERS,
    input: sessions.getSchema,
    run: sessions.getSession,
  }),
  action({
    name: 'turn.start',
    summary: 'Starts a turn, after applying or dropping any pending switch.',
    roles: WORKERS,
    input: sessions.startTurnSchema,
    run: sessions.startSessionTurn,
  }),
  action({
    name: 'turn.end',
    summary: 'Ends the running turn.',
    roles: WORKERS,
    input: sessions.endTurnSchema,
    run: sessions.endSessionTurn,
  }),
  action({
    name: 'config.set',
    summary: "Switches a session's model, defers the switch until its turn ends, or asks for consent.",
    roles: WORKERS,
    input: sessions.pickSchema.extend({ key: z.literal('model') }),
    run: sessions.pickSessionModel,
  }),
];
