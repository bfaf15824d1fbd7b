/** Allocates until it has made the given number of arrays, keeping some, and collects once. */
public final class LogChurn {
    private static final int KEPT = 40_000;
    private static final int LARGEST = 256;

    private LogChurn() { }

    public static void main(String[] arguments) {
        long count = Long.parseLong(arguments[0]);
        byte[][] kept = new byte[KEPT][];
        java.util.Random random = new java.util.Random(1);
        for (long i = 0; i < count; i++) {
            kept[random.nextInt(1 + random.nextInt(KEPT))] = new byte[random.nextInt(LARGEST)];
            if (i == count / 2) {
                System.gc();
            }
        }
    }
}
