import type { Module } from '../core/module.js';
import * as modules from '../modules/index.js';

/** They are asked, and react, in the order of their names. */
export const MODULES: readonly Module[] = Object.values(modules);
