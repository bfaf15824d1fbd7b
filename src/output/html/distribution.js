// How many pauses there were of each length.
'use strict';

/** @typedef {{from: number, to: number, count: number}} Bar with its edges as powers of ten */

/**
 * @param {ShownProcess['distribution']} bins not empty, and without bin 0
 * @returns {Bar[]}
 */
function barsOf(bins) {
    const perBar = Math.ceil((bins[bins.length - 1][0] - bins[0][0] + 1) / 50);
    const width = perBar / DATA.bins_per_decade;
    /** @type {Map<number, number>} */
    const counts = new Map();
    for (const [bin, count] of bins) {
        const bar = Math.floor((bin - 1) / perBar);
        counts.set(bar, (counts.get(bar) ?? 0) + count);
    }
    return [...counts].map(([bar, count]) => ({ from: bar * width, to: (bar + 1) * width, count }));
}

/**
 * A single pause among a million still gets a bar that can be seen.
 * @param {Plot} plot
 * @param {Bar[]} bars
 */
function plotBars({ drawingContext: context, dygraph: graph, plotArea: area }, bars) {
    context.fillStyle = colour('accent');
    for (const { from, to, count } of bars) {
        const [left, top] = graph.toDomCoords(from, count);
        const [right] = graph.toDomCoords(to, count);
        const height = Math.max(area.y + area.h - top, 3);
        context.fillRect(left + 0.5, area.y + area.h - height, right - left - 1, height);
    }
}

/** @param {ShownProcess} process */
function distributionCard({ report, distribution }) {
    const bins = distribution.filter(([bin]) => bin > 0);
    if (bins.length === 0 || !figure(report, 'pauses.max_ns')) return undefined;
    const bars = barsOf(bins);
    const middle = (/** @type {Bar} */ { from, to }) => (from + to) / 2;
    /** @type {Ticker} */
    const ticker = (from, to, pixels) =>
        logarithmicTicks(10 ** from, 10 ** to, pixels / 60).map(({ v, label }) => ({
            v: Math.log10(v),
            label,
        }));
    const chart = new Chart(
        'The number of pauses of each length',
        () => ({
            file: bars.map((bar) => [middle(bar), bar.count]),
            labels: ['length', 'pauses'],
            dateWindow: [bars[0].from - 0.2, bars[bars.length - 1].to + 0.2],
            plotter: (/** @type {Plot} */ plot) => plotBars(plot, bars),
            axes: { x: { ticker }, y: { ticker: linearTicker('number') } },
        }),
        (graph, left) => {
            const x = graph.toDataXCoord(left) ?? 0;
            const bar = nearest(bars, (bar) => Math.abs(middle(bar) - x));
            const range = `${formatDuration(10 ** bar.from)} to ${formatDuration(10 ** bar.to)}`;
            const lines = [element('span', 'when', range), counted(bar.count, 'pause')];
            return { x: middle(bar), y: bar.count, lines };
        },
    );
    const marks = [
        { name: 'shortest', path: 'pauses.min_ns' },
        ...percentilesOf(report),
        { name: 'longest', path: 'pauses.max_ns' },
    ];
    const columns = marks.map(({ name, path }) => [name, () => figure(report, path)]);
    const [firstBin, unmeasured] = distribution[0];
    return card(
        'distribution',
        heading('Pause lengths'),
        caption(
            'How many pauses there were of each length.',
            firstBin === 0 &&
                ` Not drawn: ${formatWhole(unmeasured)} too short for the source's clock.`,
        ),
        chart.node,
        table([report], Object.fromEntries(columns)),
    );
}
