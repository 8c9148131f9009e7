import type { ToolHistory } from '../tools/history.js';
import type { Turn } from './turn.js';

export type TurnEvent =
  | { readonly type: 'turn_changed'; readonly turn: Turn }
  | { readonly type: 'turn_removed'; readonly id: string }
  | { readonly type: 'run_carried_on'; readonly plan: string; readonly tool_history?: ToolHistory };
