// The rates of allocation and promotion over time.
'use strict';

/** @typedef {'allocated' | 'promoted'} Flow */

/** @type {Flow[]} */
const FLOWS = ['allocated', 'promoted'];
const RATE_STEPS = 160; // across the chart, at any zoom

/**
 * The bytes per second in each of `RATE_STEPS` equal parts of the span, or null where none were
 * measured. Each amount is spread evenly over the time that it built up in, so none is lost.
 * @param {Lane[]} lanes
 * @param {Flow} flow
 * @param {Span} span
 */
function ratesOver(lanes, flow, [from, to]) {
    const step = (to - from) / RATE_STEPS;
    const stepAt = (/** @type {number} */ time) =>
        Math.min(Math.max(Math.floor((time - from) / step), 0), RATE_STEPS - 1);
    /** @type {(number | null)[]} */
    const rates = Array(RATE_STEPS).fill(null);
    for (const lane of lanes)
        lane[flow].forEach(([end, bytes], index) => {
            const start = Math.min(lane[flow][index - 1]?.[0] ?? lane.flows_from, end);
            if (end < from || start > to) return;
            for (let at = stepAt(start); at <= stepAt(end); at++) {
                const overlap =
                    Math.min(end, from + (at + 1) * step) - Math.max(start, from + at * step);
                const share = end > start ? Math.max(overlap, 0) / (end - start) : 1;
                rates[at] = (rates[at] ?? 0) + (share * bytes * SECOND) / step;
            }
        });
    return rates;
}

/**
 * @param {ShownProcess} process
 * @param {TimeAxis} axis
 */
function ratesPanel({ report, timeline: { lanes } }, axis) {
    const totalOf = (/** @type {Flow} */ flow) =>
        lanes.flatMap((lane) => lane[flow]).reduce((sum, [, bytes]) => sum + bytes, 0);
    const varies = (/** @type {Flow} */ flow) =>
        totalOf(flow) > 0 && lanes.some((lane) => lane[flow].length > 1);
    const flows = FLOWS.filter((flow) => numberAt(report, `bytes.${flow}`) && varies(flow));
    if (!axis.timed || flows.length === 0) return undefined;
    /** @type {(number | null)[][]} */
    let rates = [];
    const timeAt = (/** @type {number} */ step) =>
        axis.span[0] + (step * (axis.span[1] - axis.span[0])) / RATE_STEPS;

    const chart = axis.chart(
        'Bytes allocated and promoted per second',
        () => {
            rates = flows.map((flow) => ratesOver(lanes, flow, axis.span));
            return {
                file: Array.from({ length: RATE_STEPS + 1 }, (_, step) => [
                    timeAt(step),
                    ...rates.map((ofFlow) => ofFlow[step] ?? ofFlow[step - 1] ?? null),
                ]),
                labels: ['time', ...flows],
                colors: flows.map(colour),
                stepPlot: true,
                fillGraph: true,
                fillAlpha: 0.14,
                strokeWidth: 1.5,
                axes: { y: { ticker: linearTicker('rate') } },
            };
        },
        (graph, left) => {
            const x = graph.toDataXCoord(left) ?? 0;
            const step = Math.floor((x - timeAt(0)) / (timeAt(1) - timeAt(0)));
            const lines = flows.map((flow, index) => {
                const rate = rates[index][step];
                const mark = markOf(report, `bytes.${flow}`);
                return (
                    typeof rate === 'number' &&
                    keyed(flow, `${mark}${FORMATS.rate(rate)} ${flow}`, 'line')
                );
            });
            return { x, lines: [axis.title(x), ...lines] };
        },
    );
    const remarks = flows.flatMap((flow) => {
        const path = `bytes.${flow}`;
        const isPartial = totalOf(flow) < 0.99 * (numberAt(report, path) ?? 0);
        const part = `${formatSize(totalOf(flow))} of the ${figure(report, path)} ${flow}`;
        return isPartial ? `Only ${part} can be placed in time.` : [];
    });
    const key = flows.map((flow) =>
        keyed(flow, `${markOf(report, `bytes.${flow}`)}${flow}`, 'line'),
    );
    const title = flows.includes('allocated') ? 'Allocation' : 'Promotion';
    return panel('rates', title, [element('span', 'entries', ...key)], chart, remarks.join(' '));
}
