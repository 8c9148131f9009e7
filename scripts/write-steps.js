import { writeFileSync } from 'node:fs';
import { stepReference } from '../dist/testing/phrases.js';

writeFileSync(new URL('../docs/steps.md', import.meta.url), stepReference());
