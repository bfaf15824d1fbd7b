// Usage: churn.js [ENDING [ROUNDS]]
// Allocates in one synchronous loop, prints the heap's size as its last act, and ends as asked.
'use strict';
const { execSync } = require('child_process');
const fs = require('fs');
const v8 = require('v8');
const { Worker, parentPort } = require('worker_threads');

const [ending = 'return', rounds = '60'] = process.argv.slice(2);
const kept = new Array(8);

function churn() {
    for (let round = 0; round < Number(rounds); round++) {
        const batch = [];
        for (let i = 0; i < 20000; i++) {
            const item = new Array(30).fill(i);
            if (i % 8 === 0) batch.push(item);
        }
        batch.push(new Array(100000).fill(round));
        kept[round % kept.length] = batch;
        if (global.gc && round % 25 === 24) global.gc();
    }
}

function printHeap() {
    fs.writeSync(1, `heap ${v8.getHeapStatistics().used_heap_size}\n`);
}

function startWorker(argv) {
    return new Worker(__filename, { argv, env: {}, execArgv: [] });
}

function signalSelf(signal) {
    process.kill(process.pid, signal);
    setInterval(() => {}, 1000);
}

const endings = {
    return: () => {},
    exit: () => process.exit(3),
    throw: () => {
        throw new Error('thrown on purpose');
    },
    term: () => signalSelf('SIGTERM'),
    kill: () => signalSelf('SIGKILL'),
    killed: () => execSync(`kill -9 ${process.pid}`),
    // One worker returns, one exits, and one is still there when the process exits.
    workers: () => {
        let waiting = 3;
        const done = () => --waiting === 0 && process.exit(0);
        startWorker(['return', rounds]).on('exit', done);
        startWorker(['exit', rounds]).on('exit', done);
        startWorker(['linger', rounds]).on('message', done);
    },
    linger: () => {
        parentPort.postMessage('done');
        setInterval(() => {}, 1000);
    },
};

churn();
if (ending !== 'workers') printHeap();
else process.on('exit', printHeap);
endings[ending]();
