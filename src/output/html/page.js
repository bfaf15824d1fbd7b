// Puts the page together, for one process at a time.
'use strict';

/**
 * @param {ShownProcess} process
 * @param {TimeAxis} axis
 */
function timelineCard(process, axis) {
    const panels = [heapPanel, pausesPanel, ratesPanel].map((make) => make(process, axis));
    if (!panels.some(Boolean)) return undefined;
    return card(
        'timeline',
        heading(axis.timed ? 'Over time' : 'In order', axis.label, axis.resetButton),
        !axis.timed &&
            caption('The source has no timestamps, so pauses and collections are numbered.'),
        ...panels,
    );
}

/** @param {Content[]} cards */
function sideBySide(...cards) {
    return cards.some(Boolean) && element('div', 'pair', ...cards);
}

/** @param {ShownProcess} process */
function detailsOf(process) {
    const { report } = process;
    const axis = new TimeAxis(process);
    return [
        timelineCard(process, axis),
        sideBySide(distributionCard(process), utilisationCard(process, axis)),
        sideBySide(kindsCard(report), causesCard(report)),
        threadsCard(report),
        everyFigureCard(report),
    ];
}

/** @param {ShownProcess | undefined} process */
function pageContents(process) {
    const { run } = DATA;
    const because = run.no_collector_because ? `: ${run.no_collector_because}` : '';
    const remarks = [
        ...(process
            ? remarksOn(process.report)
            : [remark('warning', `No collector was seen${because}.`)]),
        ...run.notes.map((note) => remark('note', note)),
    ];
    return [
        process ? headline(process.report) : commandHeadline(run),
        remarks.some(Boolean) && element('ul', 'remarks', ...remarks),
        process && processesCard(process, chooseProcess),
        ...(process?.report.observed ? detailsOf(process) : []),
    ];
}

function drawCharts() {
    for (const chart of Chart.all) chart.draw();
}

/** @param {ShownProcess | undefined} process */
function showProcess(process) {
    Chart.destroyAll();
    const footer = element(
        'footer',
        '',
        element('p', '', '≥ at least · ≤ at most · ~ an estimate, or rounded by its source'),
        element(
            'p',
            '',
            `Written by gcstats ${DATA.version}. Charts by dygraphs, under the MIT licence.`,
        ),
    );
    fill(PAGE, pageHeader(process?.report), element('main', '', ...pageContents(process)), footer);
    drawCharts();
}

/**
 * Shows another process, without losing the reader's place in the list.
 * @param {ShownProcess} process
 */
function chooseProcess(process) {
    const list = () => PAGE.querySelector('.processes .scroller');
    const top = list()?.scrollTop;
    const place = () => list()?.getBoundingClientRect().top ?? 0;
    const before = place();
    showProcess(process);
    list()?.scrollTo({ top });
    scrollBy(0, place() - before);
    list()?.querySelectorAll('button')[DATA.shown.indexOf(process)].focus({ preventScroll: true });
}

const PAGE = document.body.appendChild(element('div', 'page'));
showProcess(DATA.shown.at(0));
matchMedia('(prefers-color-scheme: dark)').addEventListener('change', drawCharts);
