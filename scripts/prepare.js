// npm runs this after installing here, before packing, and when Holdpoint is installed from git.
import { existsSync } from 'node:fs';
import { buildWithTypesIfStale, COMPILER } from './compile.js';
import { installIfStale } from './dependencies.js';
import { BIN } from './processes.js';

const packing = ['pack', 'publish'].includes(process.env.npm_command);
if (packing && !existsSync(COMPILER)) installIfStale();

// An install without development dependencies has no compiler, and keeps the build that it was given.
if (existsSync(COMPILER) || !existsSync(BIN)) buildWithTypesIfStale();
