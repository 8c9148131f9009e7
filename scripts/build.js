import { buildIfStale, buildWithTypesIfStale } from './compile.js';

if (process.argv.includes('--types')) buildWithTypesIfStale();
else buildIfStale();
