import java.io.File;

/** Makes garbage until the given GC log has reached the given number of bytes. */
public final class LogFiller {
    private static final int ARRAY_SIZE = 16_384;
    private static final int ARRAYS_PER_LOOK = 1_000;
    private static volatile byte[] latest;

    private LogFiller() { }

    public static void main(String[] arguments) {
        File log = new File(arguments[0]);
        while (log.length() < Long.parseLong(arguments[1])) {
            for (int i = 0; i < ARRAYS_PER_LOOK; i++) {
                latest = new byte[ARRAY_SIZE];
            }
        }
    }
}
