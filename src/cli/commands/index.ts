import type { AddCommand } from '../cli.js';
import { addCheck } from './check.js';
import { addInit } from './init.js';
import { addModels } from './models.js';
import { addPlan } from './plan.js';
import { addPreflight } from './preflight.js';
import { addRoute } from './route.js';
import { addSteps } from './steps.js';
import { addTest } from './test.js';

/** In the order of `--help`. */
export const COMMANDS: readonly AddCommand[] = [
  addInit,
  addCheck,
  addTest,
  addSteps,
  addPreflight,
  addRoute,
  addModels,
  addPlan,
];
