import type { AddCommand } from '../cli.js';
import { addApproval } from './approval.js';
import { addAudit } from './audit.js';
import { addCheck } from './check.js';
import { addCost } from './cost.js';
import { addInit } from './init.js';
import { addKey } from './key.js';
import { addMedia } from './media.js';
import { addModels } from './models.js';
import { addPlan } from './plan.js';
import { addPreflight } from './preflight.js';
import { addReplay } from './replay.js';
import { addRoute } from './route.js';
import { addServe } from './serve.js';
import { addSteps } from './steps.js';
import { addStore } from './store.js';
import { addTask } from './task.js';
import { addTest } from './test.js';
import { addWorker } from './worker.js';

/** In the order of `--help`. */
export const COMMANDS: readonly AddCommand[] = [
  addInit,
  addCheck,
  addTest,
  addSteps,
  addPreflight,
  addRoute,
  addModels,
  addCost,
  addPlan,
  addApproval,
  addAudit,
  addKey,
  addServe,
  addTask,
  addWorker,
  addMedia,
  addReplay,
  addStore,
];
