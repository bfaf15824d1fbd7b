// The one axis that the charts over time share, and the gestures that zoom it.
'use strict';

/** @typedef {[from: number, to: number]} Span */

const CLOCK_STEPS = [15, 30, 60, 120, 300, 600, 900, 1800, 3600].map((seconds) => seconds * SECOND);
const LEAST_DRAG = 6; // pixels

/**
 * The usual time from one dot to the next where pauses were thinned; 0 if none were.
 * @param {Timeline} timeline
 */
function grainOf({ pauses }) {
    const thinned = pauses.filter((dots) => dots.some(([, , count]) => count > 1));
    return Math.max(
        0,
        ...thinned.map((dots) => (dots[dots.length - 1][0] - dots[0][0]) / dots.length),
    );
}

class TimeAxis {
    /** @type {Chart[]} */
    charts = [];
    /** @type {Span | undefined} */
    marked;
    label = element('span', 'range');
    resetButton = button('Reset zoom', () => this.show(this.whole), 'reset');

    /** @param {ShownProcess} process */
    constructor({ report, timeline }) {
        this.timed = timeline.timed;
        this.started = report.started_unix_ms;
        const sizes = timeline.lanes.flatMap((lane) => [lane.after, lane.before, lane.sampled]);
        const last = Math.max(...[...timeline.pauses, ...sizes].map((all) => all.at(-1)?.[0] ?? 0));
        const end = this.timed ? numberAt(report, 'time.total.elapsed_ns') : last + 1;
        /** @type {Span} */
        this.whole = [0, Math.max(end ?? 0, last, 1)];
        /** @type {Span} */
        this.span = this.whole;
        this.grain = grainOf(timeline);
        this.describeSpan();
    }

    /**
     * @param {Span} span
     * @param {Span} [marked] a part of it to shade
     */
    show([from, to], marked) {
        const narrowest = this.timed ? 1000 : 4;
        const length = Math.min(Math.max(to - from, narrowest), this.whole[1]);
        const start = Math.min(Math.max((from + to - length) / 2, 0), this.whole[1] - length);
        this.span = [start, start + length];
        this.marked = marked;
        this.describeSpan();
        for (const chart of this.charts) chart.draw();
    }

    /**
     * Zooms to an interval, with enough on each side to see it by.
     * @param {number} from
     * @param {number} length
     */
    visit(from, length) {
        const margin = Math.max(2 * length, 8 * this.grain);
        this.show([from - margin, from + length + margin], [from, from + length]);
        this.label.closest('section')?.scrollIntoView({ block: 'nearest' });
    }

    describeSpan() {
        const [from, to] = this.span;
        this.resetButton.disabled = to - from >= this.whole[1];
        const hint = 'Drag across a chart to zoom';
        fill(
            this.label,
            this.resetButton.disabled ? hint : `${this.name(from)} to ${this.name(to)}`,
        );
    }

    /** @param {number} time */
    name(time, step = (this.span[1] - this.span[0]) / 500) {
        return this.timed ? formatMoment(time, step) : `#${formatWhole(time)}`;
    }

    /**
     * The first line of a tip.
     * @param {number} time
     */
    title(time) {
        const date =
            this.timed && this.started !== undefined && formatDate(this.started + time / 1e6);
        return element('span', 'when', this.name(time), date && ` · ${date}`);
    }

    /** @param {number} time */
    contains(time) {
        return time >= this.span[0] && time <= this.span[1];
    }

    /** @param {number} pixels */
    ticks(pixels) {
        const [from, to] = this.span;
        const spacing = 26 + 7 * this.name(to, (to - from) / 10).length;
        const least = ((to - from) * spacing) / Math.max(pixels, spacing);
        const step =
            this.timed && least > 10 * SECOND
                ? (CLOCK_STEPS.find((step) => step >= least) ?? 3600e9 * roundStep(least / 3600e9))
                : roundStep(least);
        return ticksEvery(from, to, step, (time) => (time ? this.name(time, step) : '0'));
    }

    /**
     * @param {CanvasRenderingContext2D} context
     * @param {Area} area
     * @param {Readonly<Dygraph>} graph
     */
    shadeMarked(context, area, graph) {
        if (!this.marked) return;
        const [left, right] = this.marked.map((time) => graph.toDomXCoord(time) ?? 0);
        context.fillStyle = colour('marked');
        context.fillRect(left, area.y, Math.max(right - left, 3), area.h);
    }

    /**
     * A chart on this axis.
     * @param {string} description
     * @param {Chart['content']} content
     * @param {Chart['tipAt']} tipAt
     */
    chart(description, content, tipAt) {
        /** @type {Chart['content']} */
        const onAxis = () => {
            const own = content();
            return {
                ...own,
                dateWindow: [...this.span],
                underlayCallback: (context, area, graph) => this.shadeMarked(context, area, graph),
                axes: { ...own.axes, x: { ticker: (_, __, pixels) => this.ticks(pixels) } },
            };
        };
        const chart = new Chart(description, onAxis, (graph, left, top) =>
            this.contains(graph.toDataXCoord(left) ?? -1) ? tipAt(graph, left, top) : undefined,
        );
        this.charts.push(chart);
        this.followGestures(chart);
        return chart;
    }

    /**
     * Pointer events serve a mouse and a finger alike, and leave an upward swipe to scroll the page.
     * @param {Chart} chart
     */
    followGestures(chart) {
        const { node } = chart;
        const selection = node.appendChild(element('div', 'selection'));
        /** @type {number | undefined} */
        let start;
        /** @param {PointerEvent} event */
        const dragged = (event) =>
            start === undefined || Math.abs(event.clientX - start) < LEAST_DRAG
                ? undefined
                : [Math.min(start, event.clientX), Math.max(start, event.clientX)].map(
                      (x) => x - node.getBoundingClientRect().left,
                  );
        const stop = () => {
            start = undefined;
            selection.style.width = '0';
        };
        node.addEventListener('pointerdown', (event) => {
            if (event.button !== 0) return;
            start = event.clientX;
            node.setPointerCapture(event.pointerId);
        });
        node.addEventListener('pointermove', (event) => {
            const [left, right] = dragged(event) ?? [0, 0];
            selection.style.left = `${left}px`;
            selection.style.width = `${right - left}px`;
        });
        node.addEventListener('pointerup', (event) => {
            const times = dragged(event)?.map((x) => chart.graph?.toDataXCoord(x) ?? 0);
            stop();
            if (times)
                this.show([Math.max(times[0], this.span[0]), Math.min(times[1], this.span[1])]);
        });
        node.addEventListener('pointercancel', stop);
        node.addEventListener('dblclick', () => this.show(this.whole));
    }
}

/**
 * One chart over time, under its title and its key.
 * @param {string} name its class
 * @param {string} title
 * @param {Content[]} key
 * @param {Chart} chart
 * @param {Content} remark
 */
function panel(name, title, key, chart, remark) {
    const top = element('div', 'key', element('h3', '', title), ...key);
    return element('div', `panel ${name}`, top, chart.node, remark && caption(remark));
}
