/** Blocks that the test of the manual leaves alone, by page and first words, each with its reason. */
export const NOT_RUN: Record<string, string> = {
  'README.md: npm start': 'It runs this very test.',
  'features/README.md: npx cucumber-js': 'It runs the whole specification, as npm test does.',
  'docs/diff.md: name: Policy': "It is a workflow for GitHub's runners.",
  'docs/operations.md: GRANT': 'It needs a role, which is shared by the whole cluster.',
  'docs/drills.md: npm run drills': 'The long drills take minutes; test/faults/ is their short form.',
  'docs/mutation.md: npm run mutation': 'A sample takes minutes, and installs Stryker.',
  'docs/performance.md: ': 'Benchmarks take minutes, and need a quiet machine.',
  'docs/steps.md: ': 'The page is generated, and test/testing/phrases.test.ts runs each of its examples.',
  'docs/testing.md: name: Policy': "It is a workflow for GitHub's runners.",
};
