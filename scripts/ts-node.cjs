// Lets `require` load the TypeScript of src/, steps/ and test/. ts-node's ES module loader would need half as
// long again, since Node asks it about each import on another thread. The price is no top-level `await`.

// Node sets this condition itself, but ts-node's resolver is older, and reads conditions from the command line.
process.execArgv.push('--conditions=module-sync');

require('ts-node').register({
  experimentalResolver: true,
  moduleTypes: { '**/*.ts': 'cjs' },
  compilerOptions: { module: 'CommonJS', esModuleInterop: true },
});
