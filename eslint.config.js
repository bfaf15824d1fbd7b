'use strict';
const js = require('@eslint/js');
const globals = require('globals');

module.exports = [
    js.configs.recommended,
    { rules: { eqeqeq: 'error', 'no-var': 'error', 'prefer-const': 'error' } },
    {
        files: ['eslint.config.js', 'tests/**/*.js'],
        languageOptions: { sourceType: 'commonjs', globals: globals.node },
    },
];
