// The heap over time: in use before and after collections, and committed.
'use strict';

const HEAP_COLUMNS = 700;
const HEAP_LINES = /** @type {const} */ ([
    { key: 'committed', label: 'committed', colour: 'faint', shape: 'dashes' },
    { key: 'before', label: 'before collection', colour: 'heap-before', shape: 'line' },
    { key: 'sampled', label: 'in use', colour: 'heap-before', shape: 'line' },
    { key: 'after', label: 'after collection', colour: 'heap-after', shape: 'line' },
]);

/** @param {Lane} lane */
function largestSize(lane) {
    const readings = HEAP_LINES.flatMap(({ key }) => lane[key]);
    return readings.reduce((largest, [, bytes]) => Math.max(largest, bytes), 0);
}

/**
 * The readings that can be told apart in a span: the lowest and highest in each narrow column, and
 * one beyond each edge for the line to run to.
 * @param {Reading[]} readings
 * @param {Span} span
 */
function outline(readings, [from, to]) {
    /** @type {Map<number, {low: Reading, high: Reading}>} */
    const columns = new Map();
    readings.forEach((reading, index) => {
        const [time, bytes] = reading;
        const [earlier, later] = [readings[index - 1], readings[index + 1]];
        if (later?.[0] < from || earlier?.[0] > to) return;
        const place = Math.floor((HEAP_COLUMNS * (time - from)) / (to - from));
        const column = columns.get(place) ?? { low: reading, high: reading };
        if (bytes < column.low[1]) column.low = reading;
        if (bytes > column.high[1]) column.high = reading;
        columns.set(place, column);
    });
    return [...columns.values()].flatMap(({ low, high }) => (low === high ? [low] : [low, high]));
}

/**
 * Rows of time, bytes in use, bytes after a collection and bytes committed. What is in use climbs
 * to each size before and falls to each size after, so it is a saw tooth, unless teeth are missing.
 * @param {Lane} lane
 * @param {Span} span
 */
function heapRows(lane, span) {
    const climbs = !lane.thinned && lane.before.length + lane.sampled.length > 0;
    /** @type {[number, ...(number | null)[]][]} */
    const rows = [];
    for (const [time, bytes] of outline(lane.before, span)) rows.push([time, bytes, null, null]);
    for (const [time, bytes] of outline(lane.after, span))
        rows.push([time, climbs ? bytes : null, bytes, null]);
    for (const [time, bytes] of outline(lane.sampled, span)) rows.push([time, bytes, null, null]);
    for (const [time, bytes] of outline(lane.committed, span)) rows.push([time, null, null, bytes]);
    return rows.sort((a, b) => a[0] - b[0]);
}

/** @param {Lane} lane */
function heapLinesOf(lane) {
    const lines = HEAP_LINES.filter(({ key }) => lane[key].length > 0);
    return lines.filter(({ key }) => key !== 'sampled' || lane.before.length === 0);
}

/**
 * @param {Lane} lane
 * @param {TimeAxis} axis
 * @param {number} time
 * @returns {Tip | undefined}
 */
function heapTip(lane, axis, time) {
    const near = (/** @type {Reading[]} */ readings, /** @type {number} */ to) =>
        nearest(readings, ([at]) => Math.abs(at - to));
    const lines = heapLinesOf(lane);
    const [x] = near(lane[(lines.find(({ key }) => key !== 'committed') ?? lines[0]).key], time);
    if (!axis.contains(x)) return undefined;
    const sizes = lines.map(({ key, label, colour, shape }) => {
        // What a collection left is read when it ends, however near the one before it ended.
        const reading = lane[key].find(([at]) => at >= x) ?? near(lane[key], x);
        return keyed(colour, `${formatSize(reading[1])} ${label}`, shape);
    });
    return { x, lines: [axis.title(x), ...sizes] };
}

/**
 * @param {Lane[]} lanes
 * @param {(lane: Lane) => void} choose
 */
function laneChooser(lanes, choose) {
    const nameOf = (/** @type {Lane} */ { thread }) =>
        thread >= 0 ? `thread ${thread}` : thread === -1 ? 'the process' : 'all later threads';
    const options = lanes.map((lane) => element('option', '', nameOf(lane)));
    const chooser = element('select', '', ...options);
    chooser.setAttribute('aria-label', 'Whose heap');
    chooser.addEventListener('change', () => choose(lanes[chooser.selectedIndex]));
    return chooser;
}

/**
 * @param {ShownProcess} process
 * @param {TimeAxis} axis
 */
function heapPanel({ report, timeline }, axis) {
    const lanes = timeline.lanes
        .map((lane) => ({ lane, size: largestSize(lane) }))
        .filter(
            ({ lane, size }) =>
                size > 0 &&
                HEAP_LINES.some(({ key }) => lane[key].length > (key === 'after' ? 0 : 1)),
        )
        .sort((a, b) => b.size - a.size)
        .map(({ lane }) => lane);
    const isMeasured = figure(report, 'bytes.max_heap') ?? figure(report, 'bytes.peak_memory');
    if (lanes.length === 0 || !isMeasured) return undefined;
    let lane = lanes[0];

    const chart = axis.chart(
        'The size of the heap over time',
        () => {
            const isSparse =
                !lane.thinned && lane.after.filter(([time]) => axis.contains(time)).length < 60;
            return {
                file: heapRows(lane, axis.span),
                labels: ['time', 'used', 'after', 'committed'],
                colors: [colour('heap-before'), colour('heap-after'), colour('faint')],
                connectSeparatedPoints: true,
                fillAlpha: 0.16,
                series: {
                    used: { fillGraph: true, strokeWidth: 1 },
                    after: {
                        strokeWidth: isSparse ? 1.75 : 1,
                        drawPoints: isSparse,
                        pointSize: 2.5,
                    },
                    committed: { strokeWidth: 1.25, strokePattern: [5, 3] },
                },
                axes: { y: { ticker: linearTicker('bytes') } },
            };
        },
        (graph, left) => heapTip(lane, axis, graph.toDataXCoord(left) ?? 0),
    );
    const key = element('span', 'entries');
    const showKey = () =>
        fill(
            key,
            ...heapLinesOf(lane).map(({ colour, label, shape }) => keyed(colour, label, shape)),
        );
    showKey();
    const chooser = laneChooser(lanes, (chosen) => {
        lane = chosen;
        showKey();
        chart.draw();
    });
    const remark = [
        markOf(report, 'bytes.max_heap') === '~' && 'These sizes are approximate.',
        lanes.some(({ thinned }) => thinned) &&
            'The highest and the lowest of each short stretch are drawn.',
    ]
        .filter(Boolean)
        .join(' ');
    return panel('heap', 'Heap', [key, lanes.length > 1 && chooser], chart, remark);
}
