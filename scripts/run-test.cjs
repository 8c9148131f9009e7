// Runs one node:test file: `node scripts/run-test.cjs test/core/preflight.test.ts`.
const { resolve } = require('node:path');

require('./ts-node.cjs');
require(resolve(process.argv[2]));
