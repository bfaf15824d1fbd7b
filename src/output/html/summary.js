// What comes first: what was run, its headline figures, and what the reader must know.
'use strict';

/**
 * @param {string} label
 * @param {string | undefined} value
 * @param {Content} [detail]
 */
function tile(label, value, detail) {
    if (value === undefined) return undefined;
    const parts = [element('dt', '', label), element('dd', 'value', value)];
    return element('div', 'tile', ...parts, detail && element('dd', 'detail', detail));
}

/** @param {ProcessReport} report */
function headline(report) {
    const of = (/** @type {string} */ path) => figure(report, path);
    const phrase = (/** @type {string} */ path, /** @type {string} */ words) =>
        of(path) && words.replace('_', () => of(path) ?? '');
    const share = of('rates.gc_elapsed_share');
    const since = of('time.init.elapsed_ns') ? ' after INIT' : '';
    const percentile = percentilesOf(report).slice(0, 3).at(-1);
    const isOneToOne = numberAt(report, 'pauses.count') === numberAt(report, 'collections.count');
    const tiles = [
        share
            ? tile(`Paused${since}`, share, phrase('time.gc.elapsed_ns', '_ in all'))
            : tile('Paused', of('time.gc.elapsed_ns')),
        tile(
            'Longest pause',
            of('pauses.max_ns'),
            percentile && phrase(percentile.path, `${percentile.name} _`),
        ),
        tile(
            'Collections',
            of('collections.count'),
            isOneToOne ? undefined : phrase('pauses.count', 'in _ pauses'),
        ),
        Boolean(numberAt(report, 'stalls.count')) &&
            tile('Stalled', of('stalls.total_ns'), phrase('stalls.max_ns', 'longest _')),
        tile('Concurrent CPU', of('concurrent.cpu_ns'), 'beside the program'),
        tile(
            'Allocated',
            of('bytes.allocated'),
            phrase(
                'rates.alloc_bytes_per_mut_second',
                `_ of MUT${of('time.mut.cpu_ns') ? ' CPU' : ''}`,
            ),
        ),
        of('bytes.max_heap')
            ? tile('Largest heap', of('bytes.max_heap'), phrase('bytes.max_live', 'max live _'))
            : tile('Peak RSS', of('bytes.max_rss')),
        tile('Elapsed', of('time.total.elapsed_ns'), phrase('time.total.cpu_ns', '_ of CPU')),
    ];
    return element('dl', 'tiles', ...tiles);
}

/**
 * For a command in which no collector was found: what `time` would say.
 * @param {RunReport} run
 */
function commandHeadline({ elapsed_ns, cpu_ns, max_rss }) {
    const tiles = [
        elapsed_ns !== undefined && tile('Elapsed', formatDuration(elapsed_ns)),
        cpu_ns !== undefined && tile('CPU', formatDuration(cpu_ns)),
        max_rss !== undefined && tile('Peak RSS', formatSize(max_rss)),
    ];
    return element('dl', 'tiles', ...tiles);
}

/**
 * @param {'finding' | 'warning' | 'note'} sort
 * @param {string} text
 * @param {string} [advice]
 */
function remark(sort, text, advice) {
    return element('li', sort, text, advice && element('span', 'advice', advice));
}

/** @param {ProcessReport} report */
function remarksOn(report) {
    const { observed, complete, lost_events: lost } = report;
    const gap =
        lost > 0 ? `${counted(lost, 'event was', 'events were')} lost` : 'its end was not seen';
    return [
        !observed && remark('warning', `Not observed: ${report.not_observed_because}.`),
        isIncomplete(report) && remark('warning', `Incomplete: ${gap}.`),
        numberAt(report, 'collections.count') === 0 && remark('note', 'The collector never ran.'),
        ...report.findings.map(({ text, advice }) => remark('finding', text, advice)),
        observed &&
            !complete &&
            !isIncomplete(report) &&
            remark('note', 'The log does not show the end of the run.'),
        ...report.notes.map((note) => remark('note', note)),
    ];
}

/** @param {ProcessReport} report */
function sourceOf(report) {
    return report.file ?? (commandLine(report.argv) || undefined);
}

/** @param {Exit | undefined} exit */
function describeExit(exit) {
    if (exit?.signal !== undefined) return `killed by signal ${exit.signal}`;
    return exit && `exit ${exit.code}`;
}

/** @param {ProcessReport | undefined} report */
function pageHeader(report) {
    const { command, exit } = DATA.run;
    const source = report && sourceOf(report);
    const title = command.length > 0 ? commandLine(command) : (source ?? 'Garbage collection');
    document.title = printable(`${title.slice(0, 80)} · gcstats`);
    const isWhole = DATA.census.processes < 2 || source === title;
    const facts = [
        [report?.runtime, report?.version].filter(Boolean).join(' '),
        report?.collector,
        report?.pid !== undefined && `pid ${report.pid}`,
        report?.started_unix_ms !== undefined && formatDate(report.started_unix_ms),
        isWhole ? describeExit(exit) : source,
    ];
    return element(
        'header',
        '',
        element('p', 'brand', 'gcstats'),
        element('h1', '', title),
        !isWhole && exit && element('p', 'facts', describeExit(exit)),
        element('p', 'facts', ...facts.map((fact) => fact && element('span', '', fact))),
    );
}
