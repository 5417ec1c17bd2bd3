package dicerace;

import java.io.*;

/** Stands in for Java's generators, Math.random and Thread.sleep. Its numbers come from the grader. */
public class Dice extends java.util.Random {
    private static final long WORD = 1L << 31;
    private static OutputStream terminal;
    private static DataInputStream replies;
    /** Random's own constructor sets a seed too. */
    private boolean isMade = true;

    public enum Unit {
        NANOSECONDS, MICROSECONDS, MILLISECONDS, SECONDS, MINUTES, HOURS, DAYS;

        public void sleep(long time) {}
    }

    public Dice() {}

    public Dice(long seed) { setSeed(seed); }

    public static Dice current() { return new Dice(); }

    public static Dice getInstanceStrong() { return new Dice(); }

    public static Dice getInstance(String algorithm) { return new Dice(); }

    public static double random() { return (draw(WORD) + 0.5) / WORD; }

    public static void sleep(long milliseconds) {}

    public void setSeed(long seed) { if (isMade) tell("seed"); }

    protected int next(int bits) { return draw(1L << Math.min(bits, 31)); }

    public long nextLong() { return draw(WORD); }

    public double nextDouble() { return random(); }

    public int nextInt(int bound) { return bound > 0 ? draw(bound) : super.nextInt(bound); }

    public int nextInt(int origin, int bound) { return origin + nextInt(bound - origin); }

    private static synchronized int draw(long count) {
        StringBuilder message = new StringBuilder().append(count);
        int callers = 0;
        for (StackTraceElement frame : new Throwable().getStackTrace()) {
            String name = frame.getClassName();
            if (!name.startsWith("dicerace.") && !name.startsWith("java.") && callers++ < 4) {
                message.append(' ').append(name).append(':').append(frame.getLineNumber());
            }
        }
        tell(message.toString());
        try {
            return Integer.reverseBytes(replies.readInt());
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    private static synchronized void tell(String message) {
        System.out.flush();
        try {
            if (terminal == null) {
                terminal = new FileOutputStream(System.getenv("DICERACE_TERMINAL"));
                InputStream pipe = new FileInputStream(System.getenv("DICERACE_DRAWS"));
                replies = new DataInputStream(new BufferedInputStream(pipe));
            }
            terminal.write(("\u001e" + message + "\u001f").getBytes("US-ASCII"));
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }
}
