// Minimum mutator utilisation, and the way to each worst window.
'use strict';

/**
 * @param {ShownProcess} process
 * @param {TimeAxis} axis
 */
function utilisationCard({ report, timeline }, axis) {
    const windows = Object.entries(report.utilisation).map(([name, window]) => ({
        ...window,
        x: Math.log10(window.window_ns),
        length: withoutSpareZeros(formatDuration(window.window_ns)),
        share:
            (window.minimum > 0 ? markOf(report, `utilisation.${name}.minimum`) : '') +
            FORMATS.share(window.minimum),
        start: formatMoment(window.at_ns, window.window_ns / 2),
    }));
    if (windows.length === 0 || timeline.pauses.every((pauses) => pauses.length === 0))
        return undefined;
    const decades = windows.filter(({ length }) => /^10* /.test(length));
    const windowAt = (/** @type {number} */ at) => nearest(windows, ({ x }) => Math.abs(x - at));
    const visit = (/** @type {typeof windows[0]} */ { at_ns, window_ns }) =>
        axis.visit(at_ns, window_ns);

    const chart = new Chart(
        'The least share of any window that the program had, by the length of the window',
        () => ({
            file: windows.map(({ x, minimum }) => [x, minimum]),
            labels: ['window', 'utilisation'],
            colors: [colour('accent')],
            dateWindow: [windows[0].x - 0.15, windows[windows.length - 1].x + 0.15],
            valueRange: [-0.03, 1.06],
            strokeWidth: 2,
            drawPoints: true,
            pointSize: 3,
            fillGraph: true,
            fillAlpha: 0.1,
            axes: {
                x: { ticker: () => decades.map(({ x, length }) => ({ v: x, label: length })) },
                y: { ticker: () => ticksEvery(0, 1, 0.25, (share) => `${100 * share}%`) },
            },
        }),
        (graph, left) => {
            const { x, minimum, length, share, start } = windowAt(graph.toDataXCoord(left) ?? 0);
            const title = element('span', 'when', `The worst ${length}, at ${start}`);
            return { x, y: minimum, lines: [title, `The program had ${share} of it`] };
        },
    );
    chart.node.addEventListener('click', (event) => visit(windowAt(chart.tipFor(event)?.x ?? 0)));

    /** @type {Record<string, (row: string) => Content>} */
    const columns = { window: (row) => row };
    for (const window of decades)
        columns[window.length] = (row) =>
            row === 'share' ? window.share : button(window.start, () => visit(window), 'link');
    return card(
        'utilisation',
        heading('Minimum mutator utilisation'),
        caption("The program's share of its worst window of each length. Click to go there."),
        chart.node,
        table(['share', 'at'], columns),
    );
}
