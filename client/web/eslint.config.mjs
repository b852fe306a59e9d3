// For the whole tree, so run ESLint from its root: ./dev lint.
import { fileURLToPath } from 'node:url';

import js from '@eslint/js';
import stylistic from '@stylistic/eslint-plugin';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default typescript.config(
  { ignores: ['build/'] },
  js.configs.recommended,
  {
    plugins: { stylistic },
    rules: {
      eqeqeq: 'error',
      'no-var': 'error',
      'prefer-const': 'error',
      'stylistic/max-len': ['error', { code: 120 }],
      'stylistic/no-trailing-spaces': 'error',
      'stylistic/quotes': ['error', 'single', { avoidEscape: true, allowTemplateLiterals: 'always' }],
      'stylistic/semi': 'error',
    },
  },
  { files: ['**/*.{js,mjs,cjs}'], languageOptions: { globals: globals.node } },
  // These hand functions to a page.
  { files: ['tests/web/**'], languageOptions: { globals: globals.browser } },
  // An example's types are checked against the packed library, when it is tested.
  { files: ['examples/**/*.ts'], extends: [typescript.configs.strict] },
  {
    files: ['client/web/**/*.ts'],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: {
      parserOptions: { project: 'tsconfig.json', tsconfigRootDir: fileURLToPath(new URL('.', import.meta.url)) },
    },
    rules: {
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      // Players choose their names.
      'no-restricted-properties': ['error', ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map(
        (property) => ({ property, message: 'Put text in as text.' }))],
    },
  },
  {
    files: ['client/web/{common,play}/**/*.ts'],
    rules: {
      'no-restricted-imports': ['error', {
        patterns: [{ regex: '\\.\\./(src|viewer)/', message: "Import only from 'pitwall' and from common." }],
      }],
    },
  },
);
