// Usage: visit.js SCENARIO [FILE]
// Does what a reader would with the pages in this folder. No page may make a request or log an error.
/* global Chart, DATA, ratesOver */
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const { withBrowser } = require('./browser.js');

const TIME_CHARTS = ['heap', 'pauses', 'rates'];

async function pageText(browser) {
    return (await browser.texts('.page'))[0];
}

// The names of the charts in which something coloured was drawn: axes and grids are grey.
async function drawnCharts(browser) {
    const charts = await browser.evaluate(() =>
        [...document.querySelectorAll('.chart')].map((chart) => {
            const canvas = chart.querySelector('canvas');
            const { data } = canvas
                .getContext('2d')
                .getImageData(0, 0, canvas.width, canvas.height);
            const isColoured = (_, at) => at % 4 === 0 && Math.abs(data[at] - data[at + 2]) > 80;
            return chart.parentElement.classList[1] + (data.some(isColoured) ? '' : ' is empty');
        }),
    );
    assert.doesNotMatch(await pageText(browser), /undefined|NaN|Infinity/);
    return charts;
}

// The span that the charts over time show, which must be the same for all.
async function shownSpan(browser) {
    const spans = await browser.evaluate(() =>
        Chart.all
            .filter(({ node }) => node.closest('.timeline'))
            .map(({ graph }) => graph.xAxisRange()),
    );
    for (const span of spans) assert.deepEqual(span, spans[0]);
    return spans[0];
}

function firstProcess() {
    return JSON.parse(fs.readFileSync('report.json', 'utf8')).processes[0];
}

const scenarios = {
    async opens(browser, file) {
        await browser.open(file);
        await browser.send('Page.captureScreenshot');
    },

    async zooms(browser) {
        const { time, utilisation, bytes } = firstProcess();
        const whole = [0, time.total.elapsed_ns];
        await browser.open('report.html');
        assert.deepEqual(await drawnCharts(browser), [
            ...TIME_CHARTS,
            'distribution',
            'utilisation',
        ]);
        assert.deepEqual(await shownSpan(browser), whole);

        const rates = await browser.evaluate(
            (span) => ratesOver(DATA.shown[0].timeline.lanes, 'allocated', span),
            whole,
        );
        const meanRate = rates.reduce((sum, rate) => sum + rate) / rates.length;
        assert.ok(Math.abs((meanRate * whole[1]) / 1e9 / bytes.allocated - 1) < 1e-9);

        for (const chart of TIME_CHARTS) {
            await browser.drag(`.${chart} .chart`, 0.4, 0.6);
            const [from, to] = (await shownSpan(browser)).map((edge) => edge / whole[1]);
            assert.ok(from > 0.3 && from < 0.4 && to > 0.55 && to < 0.65, `${from} to ${to}`);
            if (chart === 'heap') await browser.click('.reset');
            else await browser.click(`.${chart} .chart`, 2);
            assert.deepEqual(await shownSpan(browser), whole);
        }

        await browser.click('.utilisation .link');
        const [from, to] = await shownSpan(browser);
        const worst = utilisation['1ms'].at_ns;
        assert.ok(from <= worst && worst + 1e6 <= to && to - from < 1e7);

        const background = () => getComputedStyle(document.body).backgroundColor;
        const light = await browser.evaluate(background);
        await browser.prefer('dark');
        assert.notEqual(await browser.evaluate(background), light);

        await browser.open('report.html', {
            width: 360,
            height: 740,
            mobile: true,
            scheme: 'dark',
        });
        assert.equal(await browser.evaluate(() => document.documentElement.scrollWidth), 360);
        await browser.swipe('.heap .chart', 0.4, 0.7);
        assert.ok((await shownSpan(browser))[0] > 0);
    },

    async hostile(browser) {
        await browser.open('report.html');
        for (const chart of ['pauses', 'distribution'])
            await browser.mouse('mouseMoved', await browser.pointOf(`.${chart} .chart`));
        assert.deepEqual((await drawnCharts(browser)).slice(0, 2), ['pauses', 'distribution']);
        assert.deepEqual(await browser.texts('b, img, iframe'), []);
        const [title] = await browser.texts('h1');
        assert.ok(
            title.endsWith(
                "'<!--<script>' '</script><img src=x onerror=alert(1)>' '\ufffd\\x1b[0m\\u202e'",
            ),
            title,
        );
        const names = [
            '=1+1',
            '@SUM(A1)',
            'a,"b";c\\',
            'line\\x0abreak\\x0d',
            '\\x1b[31m\ufffd',
            '</script><b>',
        ];
        for (const place of ['.kinds td:first-child', '.causes td:first-child', '.entry', '.note'])
            assert.deepEqual((await browser.texts(place)).sort(), names.sort());

        // The policy holds even for a script that should never have run.
        const wasRefused = () =>
            fetch('data:text/plain,a').then(
                () => false,
                () => true,
            );
        assert.deepEqual(browser.complaints, []);
        assert.ok(await browser.evaluate(wasRefused));
        await browser.open('compare.html');
        browser.complaints = browser.complaints.filter(
            (text) => !text.includes('data:text/plain,a'),
        );
        assert.match(
            (await browser.texts('body'))[0],
            /<img src=x onerror=alert\(1\)>[^]*wall time/,
        );
        assert.deepEqual(await browser.texts('img, script'), []);
    },

    async lacking(browser) {
        const expected = {
            untimed: [['heap', 'pauses', 'distribution'], /no timestamps/],
            sizeless: [['pauses', 'distribution', 'utilisation'], /Longest pause/],
            idle: [[], /The collector never ran/],
            killed: [[], /killed by signal 9.*Incomplete: its end was not seen/],
            unobserved: [[], /Not observed: \w/],
            plain: [[], /Elapsed.*No collector was seen/],
        };
        for (const [name, [charts, text]] of Object.entries(expected)) {
            await browser.open(`${name}.html`);
            assert.deepEqual(await drawnCharts(browser), charts, name);
            assert.match(await pageText(browser), text);
        }
    },

    async large(browser) {
        await browser.open('pauses.html');
        assert.deepEqual(await drawnCharts(browser), [
            ...TIME_CHARTS,
            'distribution',
            'utilisation',
        ]);
        assert.match(await pageText(browser), /1,000,000 pauses are drawn as/);
        await browser.click('.pauses .longest');
        const { x, y } = await browser.pointOf('.pauses .chart', 0.52);
        await browser.mouse('mouseMoved', { x, y: y - 80 });
        assert.match((await browser.texts('.pauses .tip'))[0], /250 ms full/);

        await browser.open('processes.html');
        assert.match(await pageText(browser), /10,000 processesOnly the 100 that spent most in GC/);
        const longest = async () => (await browser.texts('.tile .value'))[1];
        assert.equal(await longest(), '100 s');
        await browser.click('.processes tr:last-child .link');
        assert.deepEqual(await browser.texts('[aria-current=true]'), ['jvm #9901']);
        assert.ok((await drawnCharts(browser)).includes('pauses'));
    },
};

withBrowser(async (browser) => {
    await scenarios[process.argv[2]](browser, process.argv[3]);
    assert.deepEqual(browser.complaints, []);
});
