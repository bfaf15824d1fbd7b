import com.sun.management.GcInfo;
import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** Allocates, prints the JVM's own figures as JSON, and ends. Each argument is a step. */
public final class Churn {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final AtomicLong ENDED_BYTES = new AtomicLong();
    private static final Object[] KEPT = new Object[6000];
    private static final int ARRAY_BYTES = 1000;
    private static final int MEGABYTE = 1 << 20;

    private Churn() {
    }

    /** As a Java agent, it takes one step before the VM is up. */
    public static void premain(String step) throws Exception {
        take(step);
    }

    public static void main(String[] steps) throws Exception {
        for (String step : steps) {
            take(step);
        }
    }

    private static void take(String step) throws InterruptedException, IOException {
        switch (step) {
            case "churn": churn(100); break;
            case "tail": churn(3); break;
            case "threads": churnInThreads(); break;
            case "age": age(); break;
            case "gc": System.gc(); break;
            case "fill": fill(); break;
            case "truth": printTruth(); break;
            case "arguments":
                System.out.println(ManagementFactory.getRuntimeMXBean().getInputArguments());
                break;
            case "wait": System.in.read(); break;
            case "exit": System.exit(3); break;
            case "halt": Runtime.getRuntime().halt(4); break;
            default: throw new IllegalArgumentException(step);
        }
    }

    private static void churn(int megabytes) {
        for (int i = 0; i < megabytes * MEGABYTE / ARRAY_BYTES; i++) {
            KEPT[i % 16 == 0 ? i / 16 % 1000 : 0] = new byte[ARRAY_BYTES];
        }
    }

    /** Keeps each array just long enough for it to die old. */
    private static void age() {
        for (int i = 0; i < 200000; i++) {
            KEPT[i * 31 % KEPT.length] = new byte[ARRAY_BYTES];
        }
    }

    private static void churnInThreads() throws InterruptedException {
        for (int i = 0; i < 40; i++) {
            Thread thread = new Thread() {
                @Override
                public void run() {
                    churn(1);
                    ENDED_BYTES.addAndGet(THREADS.getThreadAllocatedBytes(getId()));
                }
            };
            thread.start();
            thread.join();
        }
    }

    private static void fill() {
        List<byte[]> all = new ArrayList<>();
        try {
            while (true) {
                all.add(new byte[MEGABYTE / 8]);
            }
        } catch (OutOfMemoryError error) {
            all.clear();
            System.gc();
            printTruth();
            throw error;
        }
    }

    private static long heapUsed(Map<String, MemoryUsage> usage) {
        long used = 0;
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            used += pool.getType() == MemoryType.HEAP ? usage.get(pool.getName()).getUsed() : 0;
        }
        return used;
    }

    /** Reading the beans allocates, so it is done again until no collection comes between. */
    private static void printTruth() {
        String beans;
        Long timed;
        do {
            beans = describeBeans();
            timed = Boolean.getBoolean("timers") ? readTimers() : null;
        } while (!beans.equals(describeBeans()));
        long allocated = ENDED_BYTES.get();
        for (long bytes : THREADS.getThreadAllocatedBytes(THREADS.getAllThreadIds())) {
            allocated += Math.max(bytes, 0);
        }
        System.out.println("{\"version\": \"" + System.getProperty("java.version")
            + "\", \"allocated\": " + allocated + ", \"timed_ns\": " + timed
            + ", \"beans\": [" + beans + "]}");
    }

    /** The time in young and full collections, as the performance counters have it. */
    private static long readTimers() {
        Object memory = call("ManagementFactoryHelper", "getHotspotMemoryMBean", null);
        long time = 0;
        for (Object counter
                : (List<?>) call("HotspotMemoryMBean", "getInternalMemoryCounters", memory)) {
            Object name = call("counter.Counter", "getName", counter);
            if (name.equals("sun.gc.collector.0.time") || name.equals("sun.gc.collector.1.time")) {
                time += (Long) call("counter.Counter", "getValue", counter);
            }
        }
        return time;
    }

    private static Object call(String type, String method, Object target) {
        try {
            return Class.forName("sun.management." + type).getMethod(method).invoke(target);
        } catch (ReflectiveOperationException error) {
            throw new IllegalStateException(error);
        }
    }

    private static String describeBeans() {
        List<String> beans = new ArrayList<>();
        for (GarbageCollectorMXBean bean : ManagementFactory.getGarbageCollectorMXBeans()) {
            GcInfo last = ((com.sun.management.GarbageCollectorMXBean) bean).getLastGcInfo();
            beans.add("{\"name\": \"" + bean.getName() + "\", \"count\": "
                + bean.getCollectionCount()
                + (last == null ? "" : ", \"before\": " + heapUsed(last.getMemoryUsageBeforeGc())
                    + ", \"after\": " + heapUsed(last.getMemoryUsageAfterGc())) + "}");
        }
        return String.join(", ", beans);
    }
}
