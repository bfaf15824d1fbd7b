// Building the page. All text enters it here, and only ever as text.
'use strict';

/** @typedef {Node | string | false | undefined} Content where the last two are nothing */

/**
 * @param {HTMLElement} parent
 * @param {Content[]} contents
 */
function fill(parent, ...contents) {
    parent.replaceChildren(
        ...contents.flatMap((part) => (typeof part === 'string' ? printable(part) : part || [])),
    );
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {Content[]} contents
 */
function element(tag, className, ...contents) {
    const made = document.createElement(tag);
    if (className) made.className = className;
    fill(made, ...contents);
    return made;
}

/**
 * @param {string} label
 * @param {() => void} act
 */
function button(label, act, className = '') {
    const made = element('button', className, label);
    made.addEventListener('click', act);
    return made;
}

/**
 * @param {string} title
 * @param {Content[]} controls
 */
function heading(title, ...controls) {
    return element('div', 'heading', element('h2', '', title), ...controls);
}

/**
 * @param {string} name its class
 * @param {Content[]} contents
 */
function card(name, ...contents) {
    return element('section', `card ${name}`, ...contents);
}

/** @param {Content[]} contents */
function caption(...contents) {
    return element('p', 'caption', ...contents);
}

/**
 * @param {string} colour the name of one in colours.css
 * @param {string} label
 */
function keyed(colour, label, shape = 'dot') {
    const swatch = element('i', `swatch ${shape}`);
    swatch.style.color = `var(--${colour})`;
    return element('span', 'keyed', swatch, label);
}

/**
 * A table without the columns that no row has anything for.
 * @template Row
 * @param {Row[]} rows
 * @param {Record<string, (row: Row) => Content>} columns by title
 */
function table(rows, columns) {
    const used = Object.entries(columns)
        .map(([title, cell]) => ({ title, cells: rows.map((row) => cell(row)) }))
        .filter(({ cells }) => cells.some(Boolean));
    const head = element('tr', '', ...used.map(({ title }) => element('th', '', title)));
    const body = rows.map((_, row) =>
        element('tr', '', ...used.map(({ cells }) => element('td', '', cells[row] || '–'))),
    );
    const whole = element('table', '', element('thead', '', head), element('tbody', '', ...body));
    return element('div', 'scroller', whole);
}
