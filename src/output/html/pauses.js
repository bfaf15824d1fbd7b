// Each pause over time, coloured by its kind.
'use strict';

/** @typedef {{time: number, length: number, count: number, kind: number}} Pause */

/**
 * @param {Timeline} timeline
 * @returns {Pause[]} in order of time
 */
function pausesOf(timeline) {
    return timeline.pauses
        .flatMap((all, kind) => all.map(([time, length, count]) => ({ time, length, count, kind })))
        .sort((a, b) => a.time - b.time);
}

/**
 * A dot for each pause, the rarest kinds on top, with a bar as wide as it was long if that shows.
 * @param {Plot} plot
 * @param {Pause[]} pauses its rows
 * @param {string[]} colours by kind
 * @param {TimeAxis} axis
 */
function plotPauses({ drawingContext: context, points, plotArea: area }, pauses, colours, axis) {
    const pixelsPerNanosecond = axis.timed ? area.w / (axis.span[1] - axis.span[0]) : 0;
    /** @type {Plot['points'][]} */
    const byKind = colours.map(() => []);
    for (const point of points) byKind[pauses[point.idx].kind].push(point);
    for (const ofKind of [...byKind].sort((a, b) => b.length - a.length)) {
        const isCrowd = ofKind.length > area.w / 2;
        const radius = isCrowd ? 1.6 : ofKind.length > area.w / 10 ? 2.2 : 3;
        context.fillStyle = colour(colours[byKind.indexOf(ofKind)]);
        for (const { canvasx: left, canvasy: top, idx: row } of ofKind) {
            const width = pauses[row].length * pixelsPerNanosecond;
            context.globalAlpha = 0.17;
            if (!isCrowd || width > 2)
                context.fillRect(left - 0.5, top, Math.max(width, 1), area.y + area.h - top);
            context.globalAlpha = isCrowd ? 0.7 : 1;
            context.beginPath();
            context.arc(left + width / 2, top, radius, 0, 2 * Math.PI);
            context.fill();
        }
    }
}

/**
 * @param {Pause[]} pauses
 * @param {boolean} isLogarithmic
 * @returns {[number, number]}
 */
function pauseRange(pauses, isLogarithmic) {
    const longest = pauses.reduce((most, { length }) => Math.max(most, length), 1);
    const shortest = pauses.reduce(
        (least, { length }) => Math.min(least, length || least),
        longest,
    );
    return isLogarithmic ? [shortest / 1.6, longest * 1.6] : [0, longest * 1.1];
}

/**
 * @param {ShownProcess} process
 * @param {TimeAxis} axis
 */
function pausesPanel({ report, timeline }, axis) {
    const all = pausesOf(timeline);
    if (all.length === 0 || !figure(report, 'pauses.max_ns')) return undefined;
    const names = [...(report.collections?.kinds ?? []).map(({ name }) => name), 'pause'];
    const colours = kindColours(report);
    const longest = nearest(all, ({ length }) => -length);
    const hidden = new Set();
    let isLogarithmic = longest.length > 20 * (numberAt(report, 'pauses.p50_ns') || Infinity);
    let visible = all;
    let floor = 0; // where a pause of no length is drawn
    const heightOf = (/** @type {Pause} */ { length }) => Math.max(length, floor);
    const middleOf = (/** @type {Pause} */ { time, length }) =>
        Math.min(Math.max(time + (axis.timed ? length / 2 : 0), axis.span[0]), axis.span[1]);

    /** @type {Chart['content']} */
    const content = () => {
        const [from, to] = axis.span;
        visible = all.filter(
            ({ time, length, kind }) =>
                !hidden.has(kind) && time <= to && time + (axis.timed ? length : 0) >= from,
        );
        const valueRange = pauseRange(visible.length > 0 ? visible : all, isLogarithmic);
        floor = valueRange[0];
        const rows = visible.map((pause) => [pause.time, heightOf(pause)]);
        /** @type {Ticker} */
        const logarithmic = (low, high, pixels) => logarithmicTicks(low, high, pixels / 24);
        return {
            file: rows.length > 0 ? rows : [[from, null]],
            labels: ['time', 'pause'],
            valueRange,
            logscale: isLogarithmic,
            plotter: (/** @type {Plot} */ plot) =>
                rows.length > 0 && plotPauses(plot, visible, colours, axis),
            axes: { y: { ticker: isLogarithmic ? logarithmic : linearTicker('nanoseconds') } },
        };
    };
    const chart = axis.chart('The length of each pause over time', content, (graph, left, top) => {
        if (visible.length === 0) return undefined;
        const pause = nearest(visible, (pause) => {
            const [x, y] = graph.toDomCoords(middleOf(pause), heightOf(pause));
            return Math.hypot(x - left, y - top);
        });
        const length = formatLike(report, 'pauses.max_ns', pause.length);
        const lines = [
            axis.title(pause.time),
            keyed(colours[pause.kind], `${length} ${names[pause.kind]}`),
            pause.count > 1 && `the longest of ${formatWhole(pause.count)} here`,
        ];
        return { x: middleOf(pause), y: heightOf(pause), lines };
    });

    /**
     * @param {Content} label
     * @param {string} className
     * @param {boolean} isOn
     * @param {(isOn: boolean) => void} set
     */
    const toggle = (label, className, isOn, set) => {
        const made = element('button', className, label);
        made.setAttribute('aria-pressed', String(isOn));
        made.addEventListener('click', () => {
            set((isOn = !isOn));
            made.setAttribute('aria-pressed', String(isOn));
            chart.draw();
        });
        return made;
    };
    const kinds = timeline.pauses.map(
        (pauses, kind) =>
            pauses.length > 0 &&
            toggle(keyed(colours[kind], names[kind]), 'entry', true, (isOn) =>
                isOn ? hidden.delete(kind) : hidden.add(kind),
            ),
    );
    const key = [
        element('span', 'entries', ...kinds),
        axis.timed &&
            button('Go to longest', () => axis.visit(longest.time, longest.length), 'longest'),
        toggle('Log scale', '', isLogarithmic, (isOn) => (isLogarithmic = isOn)),
    ];
    const count = all.reduce((sum, pause) => sum + pause.count, 0);
    const remark =
        count > all.length &&
        `${formatWhole(count)} pauses are drawn as ${formatWhole(all.length)} dots, each the ` +
            'longest of its kind in a short stretch.';
    return panel('pauses', 'Pauses', key, chart, remark);
}
