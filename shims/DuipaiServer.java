import java.io.*;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.*;

/**
 * Runs a Java program again and again in one JVM, with new classes, threads and streams each time. See
 * src/exec/warm.rs for the protocol. It is written for Java 8.
 *
 * <p>usage: DuipaiServer CLASS_FOLDER MAIN_CLASS
 */
public final class DuipaiServer {
    private static final long MARK = 0x6475697061690002L;
    private static final int READ_STDIN = 1;
    private static final int IS_LAST = 4;
    /** How long threads get to end after System.exit. */
    private static final long UNWIND_MILLIS = 200;
    /** Only a full collection frees old classes and their static arrays. Any other would copy them. */
    private static final long GARBAGE_BYTES = 24 << 20;

    private static final String[] PATHS = System.getenv("DUIPAI_STREAMS").split("\n");
    private static final File STDIN = new File(PATHS[0]), STDOUT = new File(PATHS[1]), STDERR = new File(PATHS[2]);
    private static final OutputStream REPLIES = new FileOutputStream(FileDescriptor.out);
    private static final Runtime RUNTIME = Runtime.getRuntime();
    private static final Properties PROPERTIES = System.getProperties();
    private static final Locale LOCALE = Locale.getDefault();
    private static final Threads THREADS = new Threads();

    /** The program's classes are made to use these in place of FileDescriptor's. */
    public static FileDescriptor in, out, err;

    private static String seed;
    private static volatile int exitCode;
    private static volatile boolean mayBeBroken;
    /** What had been written at System.exit, or null if that was not called. */
    private static volatile List<Object> writtenAtExit;

    public static void main(String[] args) throws Exception {
        DuipaiClasses classes = new DuipaiClasses(new File(args[0]));
        DataInputStream requests = new DataInputStream(System.in);
        classes.newLoader().loadClass(args[1]).getMethod("main", String[].class);
        reply(threadId(), 0, 0, 0);
        for (long collected = heapInUse(); ; ) {
            List<String> request = receive(requests);
            seed = request.get(0);
            runCase(classes, args[1], request.subList(3, request.size()).toArray(new String[0]));
            if (heapInUse() > collected + GARBAGE_BYTES) {
                System.gc();
                collected = heapInUse();
            }
        }
    }

    private static void runCase(DuipaiClasses classes, String mainClass, String[] args) throws Exception {
        long started = System.nanoTime(), heapBefore = heapInUse();
        exitCode = 0;
        writtenAtExit = null;
        System.setProperties((Properties) PROPERTIES.clone());
        Locale.setDefault(LOCALE);
        Thread.setDefaultUncaughtExceptionHandler(null);
        Input input = new Input();
        try (FileOutputStream output = new FileOutputStream(STDOUT, true);
                FileOutputStream errors = new FileOutputStream(STDERR, true)) {
            in = input.getFD();
            out = output.getFD();
            err = errors.getFD();
            // As the JVM makes them: small buffers that are flushed by each print, but not at the exit.
            System.setIn(new BufferedInputStream(input));
            System.setOut(new PrintStream(new BufferedOutputStream(output, 128), true));
            System.setErr(new PrintStream(new BufferedOutputStream(errors, 128), true));
            Method main = classes.newLoader().loadClass(mainClass).getMethod("main", String[].class);
            main.setAccessible(true);
            new Thread(THREADS, () -> runMain(main, args), "main").start();
            THREADS.awaitAll();
        }
        input.close();
        // A `finally` block that flushes an answer would not have run after a real exit.
        if (writtenAtExit != null && !writtenAtExit.equals(written())) giveUp();
        int flags = (input.wasRead ? READ_STDIN : 0) | (mayBeBroken ? IS_LAST : 0);
        reply(exitCode, flags, (System.nanoTime() - started) / 1000, (heapInUse() - heapBefore) / 1024);
    }

    private static void runMain(Method main, String[] args) {
        try {
            main.invoke(null, (Object) args);
        } catch (InvocationTargetException | ExceptionInInitializerError failure) {
            if (writtenAtExit != null) return;
            exitCode = 1;
            Throwable thrown = failure instanceof Error ? failure : failure.getCause();
            thrown.setStackTrace(withoutServer(thrown.getStackTrace()));
            Thread thread = Thread.currentThread();
            thread.getUncaughtExceptionHandler().uncaughtException(thread, thrown);
        } catch (Throwable other) {
            if (writtenAtExit == null) giveUp();
        }
    }

    private static StackTraceElement[] withoutServer(StackTraceElement[] frames) {
        int end = frames.length;
        while (end > 0 && frames[end - 1].getClassName().matches("(Duipai|java\\.|jdk\\.|sun\\.).*")) end--;
        return Arrays.copyOf(frames, end);
    }

    /** In place of System.exit. */
    public static synchronized void exit(int code) {
        if (writtenAtExit == null) {
            exitCode = File.separatorChar == '/' ? code & 0xff : code;
            writtenAtExit = written();
        }
        throw new Exit();
    }

    /** In place of System.getenv. */
    public static String getenv(String name) {
        return name.equals("DUIPAI_SEED") ? seed : System.getenv(name);
    }

    public static Map<String, String> getenv() {
        Map<String, String> all = new HashMap<>(System.getenv());
        all.put("DUIPAI_SEED", seed);
        return Collections.unmodifiableMap(all);
    }

    /** The length of each thing that a program can write to. */
    private static List<Object> written() {
        List<Object> lengths = new ArrayList<>(Arrays.asList(STDOUT.length(), STDERR.length()));
        addFiles(new File("."), lengths);
        return lengths;
    }

    private static void addFiles(File folder, List<Object> lengths) {
        for (File file : folder.listFiles()) {
            lengths.add(file);
            lengths.add(file.length());
            if (file.isDirectory()) addFiles(file, lengths);
        }
    }

    /** On Linux. The cases' threads then keep to its core, while the compilers' may use any. */
    private static long threadId() throws IOException {
        File link = new File("/proc/thread-self");
        return link.exists() ? Long.parseLong(link.getCanonicalFile().getName()) : 0;
    }

    private static long heapInUse() {
        return RUNTIME.totalMemory() - RUNTIME.freeMemory();
    }

    private static List<String> receive(DataInputStream requests) throws IOException {
        byte[] length = new byte[4];
        requests.readFully(length);
        byte[] strings = new byte[ByteBuffer.wrap(length).order(ByteOrder.nativeOrder()).getInt()];
        requests.readFully(strings);
        return Arrays.asList(new String(strings, 0, strings.length - 1, "UTF-8").split("\0", -1));
    }

    private static void reply(long code, long flags, long micros, long kib) throws IOException {
        ByteBuffer words = ByteBuffer.allocate(40).order(ByteOrder.nativeOrder());
        REPLIES.write(words.putLong(MARK).putLong(code).putLong(flags).putLong(micros).putLong(kib).array());
    }

    static void giveUp() {
        RUNTIME.halt(1);
    }

    /** Unwinds a thread that has called System.exit. */
    private static final class Exit extends Error {
        private static final long serialVersionUID = 1;

        Exit() {
            super(null, null, false, false);
        }
    }

    private static final class Input extends FileInputStream {
        boolean wasRead;

        Input() throws IOException {
            super(STDIN);
        }

        /** Closing any stream on its descriptor calls this first. */
        @Override
        public void close() throws IOException {
            if (getFD().valid()) wasRead = available() < STDIN.length();
            super.close();
        }
    }

    /** The program's threads, which inherit this group. */
    private static final class Threads extends ThreadGroup {
        private final ThreadMXBean counter = ManagementFactory.getThreadMXBean();

        Threads() {
            super("main");
        }

        @Override
        public void uncaughtException(Thread thread, Throwable thrown) {
            if (writtenAtExit != null) return;
            // It may have struck while a class of the library was being set up, and left that broken.
            if (thrown instanceof VirtualMachineError) mayBeBroken = true;
            super.uncaughtException(thread, thrown);
        }

        /** A thread that the end of a real JVM would have cut short cannot be stopped here. */
        void awaitAll() throws InterruptedException {
            for (Thread thread; (thread = anyLiving()) != null; ) {
                boolean hasExited = writtenAtExit != null;
                if (thread.isDaemon()) giveUp();
                thread.join(UNWIND_MILLIS);
                if (hasExited && thread.isAlive()) giveUp();
            }
        }

        /** If one thread starts another and ends while they are being listed, the list may have neither. */
        private Thread anyLiving() {
            Thread[] living = new Thread[1];
            for (long started = -1; started != counter.getTotalStartedThreadCount() && living[0] == null; ) {
                started = counter.getTotalStartedThreadCount();
                enumerate(living);
            }
            return living[0];
        }
    }
}
