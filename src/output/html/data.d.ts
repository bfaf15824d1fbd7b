// What data.c writes into the page. Reports are those of docs/formats.md.

type Unit = 'bytes' | 'nanoseconds' | 'number' | 'share' | 'rate';

interface PageData {
    version: string;
    bins_per_decade: number;
    fields: Record<string, { unit: Unit; help: string }>;
    run: RunReport;
    /** Of all the processes, shown or not. */
    census: { processes: number; unobserved: number; lossy: number };
    /** From the most time in GC to the least. */
    shown: ShownProcess[];
}

interface RunReport {
    command: string[];
    exit?: Exit;
    cpu_ns?: number;
    elapsed_ns?: number;
    max_rss?: number;
    no_collector_because?: string;
    notes: string[];
}

interface Exit {
    code?: number;
    signal?: number;
}

interface ShownProcess {
    number: number;
    report: ProcessReport;
    /** Bin 0 has the pauses of no length, and bin N begins at 10 ** ((N - 1) / bins_per_decade). */
    distribution: [bin: number, count: number][];
    timeline: Timeline;
}

/** Its other figures are looked up by path. */
interface Statistics {
    accuracy: Record<string, string | undefined>;
}

interface ProcessReport extends Statistics {
    pid?: number;
    argv: string[];
    file?: string;
    runtime?: string;
    version?: string;
    collector?: string;
    exit?: Exit;
    started_unix_ms?: number;
    observed: boolean;
    not_observed_because?: string;
    complete: boolean;
    lost_events: number;
    collections?: { kinds?: Kind[]; causes?: Record<string, number> };
    counters: Record<string, number>;
    threads: (Statistics & { id: number })[];
    utilisation: Record<string, { window_ns: number; minimum: number; at_ns: number }>;
    findings: { name: string; text: string; advice?: string }[];
    notes: string[];
}

interface Kind {
    name: string;
    major: boolean;
    count: number;
    pauses?: number;
    cpu_ns?: number;
    elapsed_ns?: number;
    max_pause_ns?: number;
    bytes?: number;
}

/** A time is in nanoseconds from the start of the run; unless `timed`, it is an event's number. */
interface Timeline {
    timed: boolean;
    /** For each of the report's kinds, then for pauses of no kind. */
    pauses: [time: number, longest: number, count: number][][];
    lanes: Lane[];
}

type Reading = [time: number, bytes: number];

interface Lane {
    /** -1 for the whole process, and -2 for all the threads that have no lane of their own. */
    thread: number;
    /** Whether `before` and `after` hold only the extremes of each stretch. */
    thinned: boolean;
    before: Reading[];
    after: Reading[];
    sampled: Reading[];
    committed: Reading[];
    /** Each amount built up since the one before, and the first since `flows_from`. */
    allocated: Reading[];
    promoted: Reading[];
    flows_from: number;
}
