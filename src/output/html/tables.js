// The tables: by process, kind, cause and thread, and of every figure.
'use strict';

/**
 * @param {string | undefined} text
 * @param {number} share
 */
function withBar(text, share) {
    const bar = element('i', '');
    bar.style.width = `${100 * Math.min(share || 0, 1)}%`;
    return text && element('span', 'barred', text, element('span', 'bar', bar));
}

/**
 * Columns for what processes and threads have alike.
 * @template Row
 * @param {(row: Row) => Statistics} statisticsOf
 * @returns {Record<string, (row: Row) => Content>}
 */
function statisticsColumns(statisticsOf) {
    const paths = {
        collections: 'collections.count',
        paused: 'time.gc.elapsed_ns',
        share: 'rates.gc_elapsed_share',
        longest: 'pauses.max_ns',
        allocated: 'bytes.allocated',
        'largest heap': 'bytes.max_heap',
    };
    return Object.fromEntries(
        Object.entries(paths).map(([title, path]) => [
            title,
            (row) => figure(statisticsOf(row), path),
        ]),
    );
}

/**
 * @param {ShownProcess} chosen
 * @param {(process: ShownProcess) => void} choose
 */
function processesCard(chosen, choose) {
    const { processes, unobserved, lossy } = DATA.census;
    if (processes < 2) return undefined;
    const rows = table(DATA.shown, {
        process: (process) => {
            const { runtime, pid } = process.report;
            const name = `${runtime ?? 'process'} ${pid ?? `#${process.number}`}`;
            const link = button(name, () => choose(process), 'link');
            link.setAttribute('aria-current', String(process === chosen));
            return link;
        },
        source: ({ report }) => sourceOf(report) && element('code', '', sourceOf(report)),
        ...statisticsColumns((/** @type {ShownProcess} */ { report }) => report),
        remarks: ({ report }) =>
            [
                !report.observed && 'not observed',
                isIncomplete(report) && 'incomplete',
                report.findings.length > 0 && counted(report.findings.length, 'finding'),
            ]
                .filter(Boolean)
                .join(', '),
    });
    const explanation = caption(
        DATA.shown.length < processes
            ? `Only the ${DATA.shown.length} that spent most in GC are on this page; --json has them all.`
            : 'Those that spent most in GC come first.',
        unobserved > 0 && ` Not observed: ${formatWhole(unobserved)}.`,
        lossy > 0 && ` With lost events: ${formatWhole(lossy)}.`,
    );
    return card(
        'processes',
        heading(counted(processes, 'process', 'processes')),
        explanation,
        rows,
    );
}

/** @param {ProcessReport} report */
function kindsCard(report) {
    const kinds = report.collections?.kinds ?? [];
    const used = kinds.filter(({ count, pauses }) => count > 0 || pauses);
    if (used.length === 0) return undefined;
    const colours = kindColours(report);
    const paused = kinds.reduce((sum, kind) => sum + (kind.elapsed_ns ?? 0), 0);
    const rows = table(used, {
        kind: (kind) => keyed(colours[kinds.indexOf(kind)], kind.name),
        collections: ({ count }) => count > 0 && formatLike(report, 'collections.count', count),
        pauses: ({ pauses }) => formatLike(report, 'pauses.count', pauses),
        paused: ({ elapsed_ns: time }) =>
            withBar(formatLike(report, 'time.gc.elapsed_ns', time), (time ?? 0) / paused),
        longest: (kind) => formatLike(report, 'pauses.max_ns', kind.max_pause_ns),
        CPU: (kind) =>
            figure(report, 'time.gc.cpu_ns') && formatLike(report, 'time.gc.cpu_ns', kind.cpu_ns),
        copied: (kind) =>
            figure(report, 'bytes.copied') && formatLike(report, 'bytes.copied', kind.bytes),
    });
    return card('kinds', heading('By kind'), rows);
}

/** @param {ProcessReport} report */
function causesCard(report) {
    const causes = Object.entries(report.collections?.causes ?? {}).filter(
        ([, count]) => count > 0,
    );
    if (causes.length === 0) return undefined;
    const total = causes.reduce((sum, [, count]) => sum + count, 0);
    const rows = table(
        causes.sort((a, b) => b[1] - a[1]),
        {
            cause: ([name]) => name,
            collections: ([, count]) =>
                withBar(formatLike(report, 'collections.count', count), count / total),
        },
    );
    return card('causes', heading('By cause'), rows);
}

/** @param {ProcessReport} report */
function threadsCard({ threads }) {
    if (threads.length < 2) return undefined;
    const columns = statisticsColumns((/** @type {Statistics} */ thread) => thread);
    return card(
        'threads',
        heading('By thread'),
        table(threads, { thread: ({ id }) => String(id), ...columns }),
    );
}

/** @param {ProcessReport} report */
function everyFigureCard(report) {
    const figures = Object.entries(DATA.fields).flatMap(([path, { help }]) => {
        const value = figure(report, path);
        return value ? [{ help, value, path }] : [];
    });
    const counters = Object.entries(report.counters).map(([name, count]) => ({
        help: "One of the runtime's own counters",
        value: formatWhole(count),
        path: `counters.${name}`,
    }));
    const rows = table([...figures, ...counters], {
        figure: ({ path }) => element('code', '', path),
        value: ({ value }) => value,
        meaning: ({ help }) => help,
    });
    const summary = element('summary', '', element('h2', '', 'Every figure'));
    return figures.length > 0 && card('figures', element('details', '', summary, rows));
}
