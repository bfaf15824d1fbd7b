// What all charts share: their look, their ticks and their tip.
'use strict';

/** @typedef {{v: number, label: string}} Tick */
/** @typedef {{x: number, y?: number, lines: Content[]}} Tip */

/** @param {string} name of a colour in colours.css */
function colour(name) {
    return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

/**
 * The least of 1, 2, 5, 10, 20 and so on that is `least` or more.
 * @param {number} least
 */
function roundStep(least) {
    const decade = 10 ** Math.floor(Math.log10(Math.max(least, 1)));
    return decade * ([1, 2, 5].find((factor) => factor * decade >= least) ?? 10);
}

/**
 * @param {number} from
 * @param {number} to
 * @param {number} step
 * @param {(value: number) => string} format
 * @returns {Tick[]}
 */
function ticksEvery(from, to, step, format) {
    const first = Math.ceil(from / step);
    return Array.from({ length: Math.floor(to / step) - first + 1 }, (_, index) => {
        const v = (first + index) * step;
        return { v, label: format(v) };
    });
}

/** @param {Unit} unit */
function linearTicker(unit) {
    return (/** @type {number} */ from, /** @type {number} */ to, /** @type {number} */ pixels) => {
        const least = Math.max(((to - from) * 28) / Math.max(pixels, 28), 1);
        const isBinary = unit === 'bytes' || unit === 'rate';
        const step = isBinary ? 2 ** Math.ceil(Math.log2(least)) : roundStep(least);
        return ticksEvery(from, to, step, (v) => (v ? withoutSpareZeros(FORMATS[unit](v)) : '0'));
    };
}

/**
 * Ticks for lengths of time on a logarithmic axis.
 * @param {number} from
 * @param {number} to
 * @param {number} room for how many
 * @returns {Tick[]}
 */
function logarithmicTicks(from, to, room) {
    const decades = Math.log10(to / from);
    const choices = [
        [1, 1.5, 2, 3, 5, 7],
        [1, 2, 5],
        [1, 3],
    ];
    const factors = choices.find((choice) => choice.length * decades <= room) ?? [1];
    const stride = Math.max(Math.ceil(decades / room), 1);
    const values = [];
    for (let power = 0; 10 ** power <= to; power += stride)
        values.push(...factors.map((factor) => factor * 10 ** power));
    return values
        .filter((v) => v >= from && v <= to)
        .map((v) => ({ v, label: withoutSpareZeros(formatDuration(v)) }));
}

/**
 * The one of `items` for which `distance` is least.
 * @template Item
 * @param {Item[]} items not empty
 * @param {(item: Item) => number} distance
 */
function nearest(items, distance) {
    let best = items[0];
    let least = Infinity;
    for (const item of items) {
        const apart = distance(item);
        if (apart < least) [best, least] = [item, apart];
    }
    return best;
}

// Dygraphs takes its labels for HTML, so it is given only numbers that were formatted here.
class Chart {
    /** @type {Chart[]} */
    static all = [];

    /** @type {Dygraph | undefined} */
    graph;
    plot = element('div', 'plot');
    tip = element('div', 'tip');
    ring = element('div', 'ring');
    node = element('div', 'chart', this.plot, this.ring, this.tip);

    /**
     * @param {string} description for those who cannot see it
     * @param {() => ChartOptions & {file: (number | null)[][]}} content
     * @param {(graph: Dygraph, left: number, top: number) => Tip | undefined} tipAt
     */
    constructor(description, content, tipAt) {
        this.content = content;
        this.tipAt = tipAt;
        this.plot.setAttribute('role', 'img');
        this.plot.setAttribute('aria-label', description);
        this.node.addEventListener('pointermove', (event) => this.showTip(event));
        this.node.addEventListener('pointerdown', (event) => this.showTip(event));
        this.node.addEventListener('pointerleave', (event) => {
            if (event.pointerType !== 'touch') this.hideTip();
        });
        Chart.all.push(this);
    }

    static destroyAll() {
        for (const chart of Chart.all.splice(0)) chart.graph?.destroy();
    }

    // The node must be in the document, which gives it its size.
    draw() {
        const { file, axes, ...own } = this.content();
        const options = {
            legend: /** @type {const} */ ('never'),
            interactionModel: {},
            highlightCircleSize: 0,
            axisLabelFontSize: 11,
            axisLineColor: colour('rule'),
            gridLineColor: colour('rule'),
            gridLineWidth: 1,
            includeZero: true,
            rightGap: 20,
            axes: {
                x: { axisLabelWidth: 36, drawGrid: false, ...axes?.x },
                y: { axisLabelWidth: 60, ...axes?.y },
            },
            ...own,
        };
        this.hideTip();
        if (this.graph) this.graph.updateOptions({ ...options, file });
        else this.graph = new Dygraph(this.plot, file, options);
    }

    /** @param {MouseEvent} event */
    tipFor(event) {
        const box = this.node.getBoundingClientRect();
        const [left, top] = [event.clientX - box.left, event.clientY - box.top];
        return this.graph && this.tipAt(this.graph, left, top);
    }

    /** @param {MouseEvent} event */
    showTip(event) {
        for (const chart of Chart.all) chart.hideTip();
        const tip = this.tipFor(event);
        if (!tip || !this.graph) return;
        fill(this.tip, ...tip.lines.map((line) => line && element('div', '', line)));
        this.node.classList.add('pointed');
        const left = this.graph.toDomXCoord(tip.x) ?? 0;
        const width = this.tip.offsetWidth;
        const fitsRight = left + 14 + width < this.node.clientWidth;
        this.tip.style.left = `${Math.max(fitsRight ? left + 14 : left - 14 - width, 0)}px`;
        this.ring.classList.toggle('hairline', tip.y === undefined);
        this.ring.style.left = `${left}px`;
        const top = tip.y === undefined ? 0 : (this.graph.toDomYCoord(tip.y) ?? 0);
        this.ring.style.top = `${top}px`;
        this.tip.style.top = `${Math.max(top - this.tip.offsetHeight, 0)}px`;
    }

    hideTip() {
        this.node.classList.remove('pointed');
    }
}
