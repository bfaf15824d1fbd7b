// Numbers and text as people read them, in the same form as the text report.
'use strict';

const SECOND = 1e9;

/** @param {number} number */
function formatWhole(number) {
    return String(Math.round(number)).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** @param {number} number */
function threeDigits(number) {
    return number.toFixed(number < 9.995 ? 2 : number < 99.95 ? 1 : 0);
}

/** @param {number} bytes */
function formatSize(bytes) {
    const units = ['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB', 'EiB'];
    let unit = 0;
    for (; bytes >= 999.5 && unit < units.length - 1; unit++) bytes /= 1024;
    return `${unit === 0 ? Math.round(bytes) : threeDigits(bytes)} ${units[unit]}`;
}

/** @param {number} time in nanoseconds */
function formatDuration(time) {
    if (time === 0) return '0 s';
    if (time < 999.5) return `${Math.round(time)} ns`;
    if (time < 999.5e3) return `${threeDigits(time / 1e3)} µs`;
    if (time < 999.5e6) return `${threeDigits(time / 1e6)} ms`;
    if (time < 999.5e9) return `${threeDigits(time / SECOND)} s`;
    return time < 7200e9 ? `${threeDigits(time / 60e9)} min` : `${threeDigits(time / 3600e9)} h`;
}

/** @type {Record<Unit, (number: number) => string>} */
const FORMATS = {
    bytes: formatSize,
    nanoseconds: formatDuration,
    number: formatWhole,
    share: (share) => `${(100 * share).toFixed(1)}%`,
    rate: (rate) => `${formatSize(rate)}/s`,
};

/**
 * A moment of the run, with the digits that tell it from one `step` later: 1.25 s, or 2:05:30.
 * @param {number} time
 * @param {number} step
 */
function formatMoment(time, step) {
    const decimals = Math.min(Math.max(Math.ceil(Math.log10(SECOND / step) - 1e-9), 0), 9);
    const [whole, fraction] = (time / SECOND).toFixed(decimals).split('.');
    const seconds = Number(whole);
    const rest = fraction ? `.${fraction}` : '';
    if (seconds < 60) return `${whole}${rest} s`;
    const twoDigits = (/** @type {number} */ part) =>
        String(Math.floor(part) % 60).padStart(2, '0');
    return `${Math.floor(seconds / 3600)}:${twoDigits(seconds / 60)}:${twoDigits(seconds)}${rest}`;
}

/**
 * For a round number: "2.50 ms" becomes "2.5 ms".
 * @param {string} text
 */
function withoutSpareZeros(text) {
    return text.replace(/(\.\d*[1-9])0+\b|\.0+\b/, '$1');
}

/**
 * @param {number} count
 * @param {string} one
 */
function counted(count, one, many = `${one}s`) {
    return `${formatWhole(count)} ${count === 1 ? one : many}`;
}

/**
 * Spells out the characters that would be invisible, or would reorder the text around them.
 * @param {string} text
 */
function printable(text) {
    return text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, (character) => {
        const code = character.charCodeAt(0).toString(16);
        return code.length > 2 ? `\\u${code.padStart(4, '0')}` : `\\x${code.padStart(2, '0')}`;
    });
}

/** @param {string[]} words */
function commandLine(words) {
    const quoted = (/** @type {string} */ word) =>
        word.includes("'") && !/["$`\\!]/.test(word)
            ? `"${word}"`
            : `'${word.replaceAll("'", "'\\''")}'`;
    return words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : quoted(word))).join(' ');
}

/** @param {number} unixMilliseconds */
function formatDate(unixMilliseconds) {
    return new Date(unixMilliseconds)
        .toISOString()
        .replace('T', ' ')
        .replace(/\.\d+Z/, ' UTC');
}
