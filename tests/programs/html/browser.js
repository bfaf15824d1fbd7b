// Headless Chromium with one page, driven by the DevTools protocol over a pipe.
'use strict';
const { spawn } = require('node:child_process');
const { EventEmitter, once } = require('node:events');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { pathToFileURL } = require('node:url');

const FLAGS = [
    '--headless',
    '--disable-gpu',
    '--disable-quic',
    '--no-first-run',
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-sync',
    '--hide-scrollbars',
    '--host-resolver-rules=MAP * ~NOTFOUND',
    '--remote-debugging-pipe',
    ...(process.getuid() === 0 ? ['--no-sandbox'] : []),
];

class Browser {
    // Every request but that for the page itself, and every error, warning and dialog.
    complaints = [];
    #replies = new Map();
    #sent = 0;
    #session;
    #url;
    #loaded = new Set();
    #news = new EventEmitter();

    constructor(profile) {
        this.chromium = spawn('chromium', [...FLAGS, `--user-data-dir=${profile}`], {
            stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'],
        });
        let unread = '';
        this.chromium.stdio[4].setEncoding('utf8').on('data', (text) => {
            const messages = (unread + text).split('\0');
            unread = messages.pop();
            for (const message of messages) this.#receive(JSON.parse(message));
        });
    }

    #receive({ id, error, result, method, params }) {
        if (id) {
            const { resolve, reject } = this.#replies.get(id);
            if (error) reject(new Error(error.message));
            else resolve(result);
        } else if (method === 'Page.lifecycleEvent' && params.name === 'load') {
            this.#loaded.add(params.loaderId);
            this.#news.emit('load');
        } else if (method === 'Network.requestWillBeSent') {
            const { url } = params.request;
            if (url !== this.#url && url !== 'data:,') this.complaints.push(`request for ${url}`);
        } else if (/exceptionThrown|consoleAPICalled|entryAdded|DialogOpening/.test(method)) {
            this.complaints.push(JSON.stringify(params));
        }
    }

    send(method, params = {}) {
        const message = { id: ++this.#sent, method, params, sessionId: this.#session };
        this.chromium.stdio[3].write(`${JSON.stringify(message)}\0`);
        return new Promise((resolve, reject) => this.#replies.set(message.id, { resolve, reject }));
    }

    async attach() {
        const { targetId } = await this.send('Target.createTarget', { url: 'about:blank' });
        const { sessionId } = await this.send('Target.attachToTarget', { targetId, flatten: true });
        this.#session = sessionId;
        const domains = ['Page', 'Runtime', 'Network', 'Log'];
        await Promise.all(domains.map((domain) => this.send(`${domain}.enable`)));
        await this.send('Page.setLifecycleEventsEnabled', { enabled: true });
    }

    async open(file, { width = 1200, height = 1600, mobile = false, scheme = 'light' } = {}) {
        const screen = { width, height, mobile, deviceScaleFactor: mobile ? 2 : 1 };
        await this.send('Emulation.setDeviceMetricsOverride', screen);
        await this.send('Emulation.setTouchEmulationEnabled', { enabled: mobile });
        await this.prefer(scheme);
        this.#url = pathToFileURL(file).href;
        // On a busy machine, the blank page before it may yet say that it has loaded.
        const { loaderId } = await this.send('Page.navigate', { url: this.#url });
        while (!this.#loaded.has(loaderId)) await once(this.#news, 'load');
    }

    prefer(scheme) {
        const features = [{ name: 'prefers-color-scheme', value: scheme }];
        return this.send('Emulation.setEmulatedMedia', { features });
    }

    // Calls `code` in the page, once what was done before has been drawn.
    async evaluate(code, ...values) {
        const { result, exceptionDetails } = await this.send('Runtime.evaluate', {
            expression: `new Promise(requestAnimationFrame).then(() => (${code})(...${JSON.stringify(values)}))`,
            awaitPromise: true,
            returnByValue: true,
        });
        if (exceptionDetails) throw new Error(result.description);
        return result.value;
    }

    texts(selector) {
        return this.evaluate(
            (all) => [...document.querySelectorAll(all)].map((node) => node.textContent),
            selector,
        );
    }

    // A point `across` the width of an element, which is scrolled into view.
    pointOf(selector, across = 0.5) {
        const find = (one, share) => {
            const node = document.querySelector(one);
            node.scrollIntoView({ block: 'nearest' });
            const box = node.getBoundingClientRect();
            return { x: box.left + share * box.width, y: box.top + box.height / 2 };
        };
        return this.evaluate(find, selector, across);
    }

    mouse(type, point, clickCount = 1) {
        const button = type === 'mouseMoved' ? {} : { button: 'left', clickCount };
        return this.send('Input.dispatchMouseEvent', { type, ...point, ...button });
    }

    async click(selector, times = 1) {
        const point = await this.pointOf(selector);
        for (let count = 1; count <= times; count++) {
            await this.mouse('mousePressed', point, count);
            await this.mouse('mouseReleased', point, count);
        }
    }

    async drag(selector, from, to) {
        const [start, end] = [await this.pointOf(selector, from), await this.pointOf(selector, to)];
        await this.mouse('mousePressed', start);
        await this.mouse('mouseMoved', end);
        await this.mouse('mouseReleased', end);
    }

    async swipe(selector, from, to) {
        const [start, end] = [await this.pointOf(selector, from), await this.pointOf(selector, to)];
        await this.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: [start] });
        await this.send('Input.dispatchTouchEvent', { type: 'touchMove', touchPoints: [end] });
        await this.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
    }

    async close() {
        const closed = once(this.chromium, 'close');
        this.#session = undefined;
        this.send('Browser.close');
        await closed;
    }
}

async function withBrowser(use) {
    const profile = fs.mkdtempSync(path.join(os.tmpdir(), 'gcstats-browser-'));
    const browser = new Browser(profile);
    // If Chromium dies, nothing is left to wait for, and Node would end as if all were well.
    process.exitCode = 1;
    try {
        await browser.attach();
        await use(browser);
        process.exitCode = 0;
    } finally {
        await browser.close();
        fs.rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
    }
}

module.exports = { withBrowser };
