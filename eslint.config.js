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
    {
        // The page's scripts share one scope, which only tsc sees whole.
        files: ['src/output/html/*.js'],
        languageOptions: { sourceType: 'script' },
        rules: {
            'no-undef': 'off',
            'no-unused-vars': ['error', { vars: 'local' }],
            // Users' text must stay text.
            'no-restricted-properties': [
                'error',
                ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({
                    property,
                })),
            ],
        },
    },
    { files: ['tests/programs/html/*.js'], languageOptions: { globals: globals.browser } },
];
