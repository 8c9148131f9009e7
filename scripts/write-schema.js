// Writes policy.schema.json from the built package. Run it after a change to the policy's schemas.
import { writeFileSync } from 'node:fs';
import { policyJsonSchema } from '../dist/policy/schema.js';

const target = new URL('../policy.schema.json', import.meta.url);
writeFileSync(target, `${JSON.stringify(policyJsonSchema(), null, 2)}\n`);
