const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

module.exports = {
  forbidden: [
    forbid(
      'core-imports-itself-zod-and-a-hash',
      { path: '^src/core/' },
      { pathNot: '^src/core/|node_modules/zod/|^crypto$' },
    ),
    forbid('text-imports-core', { path: '^src/text/' }, { path: '^src/', pathNot: '^src/(core|text)/' }),
    forbid(
      'policy-and-engine-import-core',
      { path: '^src/(policy|engine)/' },
      { path: '^src/', pathNot: '^src/(core|text|$1)/' },
    ),
    forbid(
      'adapters-import-engine-and-core',
      { path: '^src/(stores|gateway)/' },
      { path: '^src/', pathNot: '^src/(core|text|engine|$1)/' },
    ),
    forbid(
      'server-media-and-notify-also-import-gateway',
      { path: '^src/(server|media|notify)/' },
      { path: '^src/', pathNot: '^src/(core|text|engine|gateway|$1)/' },
    ),
    forbid(
      'agents-import-engine-and-core',
      { path: '^src/agents/' },
      { path: '^src/', pathNot: '^src/(core|text|engine|agents)/' },
    ),
    forbid('nothing-imports-cli', { path: '^src/', pathNot: '^src/cli/' }, { path: '^src/cli/' }),
    forbid('no-cycles', {}, { circular: true }),
    forbid(
      'no-dev-dependencies',
      { path: '^src/' },
      { dependencyTypes: ['npm-dev'], dependencyTypesNot: ['type-only', 'npm-peer'] },
    ),
  ],
  options: {
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    doNotFollow: { path: 'node_modules' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default'] },
  },
};
