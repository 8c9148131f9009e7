import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

const impure = 'The core is pure and synchronous: pass this in from the engine.';

export default defineConfig(
  { ignores: ['dist', 'reports', 'bench/node_modules', 'clients/node_modules', 'mutation/node_modules'] },
  js.configs.recommended,
  typescript.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: { '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }] },
  },
  { files: ['**/*.cjs'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  {
    files: ['src/**/*.ts'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      '@typescript-eslint/no-non-null-assertion': 'error',
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
    },
  },
  { files: ['src/core/extensions.ts'], rules: { '@typescript-eslint/no-empty-object-type': 'off' } },
  {
    files: ['src/core/**/*.ts', 'src/modules/*/domain/**/*.ts', 'src/modules/pricing/**/*.ts'],
    rules: {
      'no-restricted-globals': [
        'error',
        ...['Promise', 'process', 'Buffer', 'crypto', 'performance', 'setTimeout', 'fetch'].map((name) => ({
          name,
          message: impure,
        })),
      ],
      'no-restricted-syntax': [
        'error',
        ...[
          '[async=true]',
          'NewExpression[callee.name="Date"][arguments.length=0]',
          'MemberExpression[object.name="Date"][property.name="now"]',
          'MemberExpression[object.name="Math"][property.name="random"]',
        ].map((selector) => ({ selector, message: impure })),
      ],
    },
  },
);
