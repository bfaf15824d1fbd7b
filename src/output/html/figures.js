// The page's data, and looking figures up in it.
'use strict';

/** @type {PageData} */
const DATA = JSON.parse(document.getElementById('data')?.textContent ?? '');

/** @type {Record<string, string | undefined>} */
const MARKS = { 'lower-bound': '≥', 'upper-bound': '≤', estimate: '~', coarse: '~' };

/**
 * @param {Statistics} statistics
 * @param {string} path
 * @returns {number | undefined}
 */
function numberAt(statistics, path) {
    return path.split('.').reduce((part, key) => part?.[key], /** @type {any} */ (statistics));
}

/**
 * The sign of a bound or an estimate; empty for an exact figure.
 * @param {Statistics} statistics
 * @param {string} path
 */
function markOf(statistics, path) {
    return MARKS[statistics.accuracy[path] ?? 'exact'] ?? '';
}

/**
 * A part of the figure at `path`, in that figure's unit and with its mark.
 * @param {Statistics} statistics
 * @param {string} path
 * @param {number | undefined} value
 */
function formatLike(statistics, path, value) {
    if (value === undefined) return undefined;
    return markOf(statistics, path) + FORMATS[DATA.fields[path].unit](value);
}

/**
 * @param {Statistics} statistics
 * @param {string} path
 */
function figure(statistics, path) {
    return formatLike(statistics, path, numberAt(statistics, path));
}

/**
 * A saved log seldom holds the end of its run, so that alone is not worth a warning.
 * @param {ProcessReport} report
 */
function isIncomplete({ observed, complete, file, lost_events }) {
    return observed && !complete && (file === undefined || lost_events > 0);
}

/**
 * The percentiles that there are enough pauses for.
 * @param {Statistics} statistics
 */
function percentilesOf(statistics) {
    const count = numberAt(statistics, 'pauses.count') ?? 0;
    return [
        { name: 'median', path: 'pauses.p50_ns', needs: 1 },
        { name: 'p90', path: 'pauses.p90_ns', needs: 10 },
        { name: 'p99', path: 'pauses.p99_ns', needs: 100 },
        { name: 'p99.9', path: 'pauses.p999_ns', needs: 1000 },
    ].filter(({ path, needs }) => count >= needs && numberAt(statistics, path) !== undefined);
}

/**
 * The colour of each kind, then of pauses of no kind: warm for major kinds, and cool for the rest.
 * @param {ProcessReport} report
 */
function kindColours(report) {
    const used = { major: 0, minor: 0 };
    const colours = (report.collections?.kinds ?? []).map((kind) => {
        const family = kind.major ? 'major' : 'minor';
        return kind.pauses ? `${family}-${used[family]++ % 5}` : 'faint';
    });
    return [...colours, 'faint'];
}
