import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.Random;

/** Allocates the given number of arrays, keeping some, and prints the JVM's own figures. */
public final class LogChurn {
    private static final int KEPT = 40_000;
    private static final int LARGEST = 256;

    private LogChurn() { }

    public static void main(String[] arguments) {
        long count = Long.parseLong(arguments[0]);
        byte[][] kept = new byte[KEPT][];
        Random random = new Random(1);
        for (long i = 0; i < count; i++) {
            kept[random.nextInt(1 + random.nextInt(KEPT))] = new byte[random.nextInt(LARGEST)];
            if (i == count / 2) {
                System.gc();
            }
        }
        long allocated = ((com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean())
            .getThreadAllocatedBytes(Thread.currentThread().getId());
        long collections = 0;
        for (GarbageCollectorMXBean bean : ManagementFactory.getGarbageCollectorMXBeans()) {
            if (!bean.getName().matches(".*(Pauses|Concurrent GC)")) {
                collections += bean.getCollectionCount();
            }
        }
        System.out.println(
            "{\"collections\": " + collections + ", \"allocated\": " + allocated + "}");
    }
}
