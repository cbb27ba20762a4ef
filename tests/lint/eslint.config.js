// The rules for all JavaScript. `./dev lint` runs a copy that lies beside the packages.

import js from '@eslint/js';
import globals from 'globals';

export default [
  {ignores: ['build*/']},
  js.configs.recommended,
  {
    rules: {
      'eqeqeq': 'error',
      'max-len': ['error', 100],
      'no-shadow': 'error',
      'no-var': 'error',
      'prefer-const': 'error',
      // Users' text stays text.
      'no-restricted-properties': ['error',
        ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map(property => ({property}))],
    },
  },
  {files: ['golden/report/page/*.js'], languageOptions: {globals: globals.browser}},
  {ignores: ['golden/report/page/*.js'], languageOptions: {globals: globals.node}},
];
