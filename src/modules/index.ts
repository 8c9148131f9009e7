import type { Module } from '../core/module.js';
import { access } from './access/domain/module.js';
import { media } from './media/domain/module.js';
import { notify } from './notify/domain/module.js';
import { retention } from './retention/domain/module.js';
import { tasks } from './tasks/domain/module.js';

/** Every module that keeps records. They are asked, and react, in this order. */
export const MODULES: readonly Module[] = [tasks, media, access, retention, notify];
