import java.io.*;
import java.nio.file.Files;
import java.util.*;
import java.util.regex.Pattern;

/**
 * A program's classes, made fit to share a JVM with their earlier selves.
 *
 * <p>A class's constant pool names the library's fields and methods that it uses, apart from those that it inherits
 * from a class whose constructor is named there. A few are pointed at DuipaiServer. If any other could change the JVM
 * in a way that DuipaiServer does not undo, the program is refused.
 */
final class DuipaiClasses {
    private static final int UTF8 = 1, LONG = 5, DOUBLE = 6, CLASS = 7, FIELD = 9, INTERFACE_METHOD = 11;
    /** By tag, the length of a constant after its tag. */
    private static final int[] LENGTHS = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};

    private static final Pattern REDIRECTED = any(
            "java/lang/System\\.(exit|getenv)", "java/io/FileDescriptor\\.(in|out|err)");
    private static final Pattern HARMLESS = any(
            "\\[.*",
            "java/(io|math|text|time|nio|nio/(charset|file|channels))/.*",
            "java/util/((function|stream|regex|random|concurrent/atomic)/)?[\\w$]+\\..*",
            "java/util/concurrent/(ThreadLocalRandom|TimeUnit|Callable|(Concurrent|CopyOnWrite|\\w*Blocking)[\\w$]+)\\..*",
            "java/awt/(Point|Rectangle|Polygon|geom/[\\w$]+)\\..*",
            "java/lang/(Object|String|StringBuilder|StringBuffer|CharSequence|Appendable|Math|StrictMath|Number|Byte"
                    + "|Short|Integer|Long|Float|Double|Character|Boolean|Comparable|Iterable|Runnable|Enum|Record"
                    + "|AutoCloseable|ThreadLocal|StackTraceElement|Throwable|\\w*Exception|\\w*Error)\\..*",
            "java/lang/(reflect/Array|invoke/(LambdaMetafactory|StringConcatFactory)|runtime/\\w+)\\..*",
            "java/lang/Class\\.(desiredAssertionStatus|get(Simple)?Name|getComponentType|isArray|isInstance|cast)",
            "java/lang/Runtime\\.(getRuntime|\\w+Memory|gc|exit|halt)",
            "java/lang/System\\.(in|out|err|set(In|Out|Err)|arraycopy|currentTimeMillis|nanoTime|lineSeparator|gc"
                    + "|(get|set|clear)Property|getProperties|getSecurityManager|identityHashCode)",
            "java/lang/Thread\\.(<init>|start|run|join|sleep|currentThread|setPriority|getStackTrace"
                    + "|set(Default)?UncaughtExceptionHandler)");
    /** Members of those classes that do leave something behind, such as the threads of the common pool. */
    private static final Pattern LASTING = any(
            ".*\\.(intern|deleteOnExit|allocateDirect|parallel\\w*)",
            "java/util/(Simple)?TimeZone\\.setDefault");
    /** Here these are duipai's pipes, and a finalizer would run during a later case. */
    private static final Pattern ODD_TEXT = any("/dev/.*", "/proc/.*", "finalize");

    private final Map<String, byte[]> classes = new HashMap<>();

    DuipaiClasses(File folder) throws IOException {
        read(folder, "");
        for (Map.Entry<String, byte[]> entry : classes.entrySet()) entry.setValue(adapted(entry.getValue()));
    }

    ClassLoader newLoader() {
        return new ClassLoader(DuipaiClasses.class.getClassLoader()) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                byte[] bytes = classes.get(name);
                if (bytes == null) return Class.forName(name, false, getParent());
                Class<?> loaded = findLoadedClass(name);
                return loaded != null ? loaded : defineClass(name, bytes, 0, bytes.length);
            }
        };
    }

    private static Pattern any(String... patterns) {
        return Pattern.compile(String.join("|", patterns));
    }

    private void read(File folder, String prefix) throws IOException {
        for (File file : folder.listFiles()) {
            String name = prefix + file.getName();
            if (file.isDirectory()) {
                read(file, name + ".");
            } else if (name.endsWith(".class")) {
                classes.put(name.substring(0, name.lastIndexOf('.')), Files.readAllBytes(file.toPath()));
            }
        }
    }

    /** Adds DuipaiServer to the end of the constant pool, and makes it the owner of the redirected members. */
    private byte[] adapted(byte[] bytes) throws IOException {
        int count = shortAt(bytes, 8), end = 10;
        int[] starts = new int[count];
        for (int index = 1; index < count; index++) {
            int tag = bytes[end];
            starts[index] = end;
            end += 1 + (tag == UTF8 ? 2 + shortAt(bytes, end + 1) : LENGTHS[tag]);
            if (tag == LONG || tag == DOUBLE) index++;
        }
        if (count + 2 > 0xffff) DuipaiServer.giveUp();
        for (int start : starts) {
            int tag = start == 0 ? 0 : bytes[start];
            if (tag == UTF8 && ODD_TEXT.matcher(textAt(bytes, start)).matches()) DuipaiServer.giveUp();
            if (tag < FIELD || tag > INTERFACE_METHOD) continue;
            String owner = nameOf(bytes, starts, shortAt(bytes, start + 1));
            String member = owner + "." + nameOf(bytes, starts, shortAt(bytes, start + 3));
            if (REDIRECTED.matcher(member).matches()) {
                setShortAt(bytes, start + 1, count + 1);
                continue;
            }
            boolean isAllowed = classes.containsKey(owner.replace('/', '.')) || HARMLESS.matcher(member).matches();
            // The program's own classes may inherit a lasting member.
            if (!isAllowed || LASTING.matcher(member).matches()) DuipaiServer.giveUp();
        }
        setShortAt(bytes, 8, count + 2);
        ByteArrayOutputStream whole = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(whole);
        out.write(bytes, 0, end);
        out.writeByte(UTF8);
        out.writeUTF("DuipaiServer");
        out.writeByte(CLASS);
        out.writeShort(count);
        out.write(bytes, end, bytes.length - end);
        return whole.toByteArray();
    }

    /** Of a class, or of a name and type. */
    private static String nameOf(byte[] bytes, int[] starts, int index) throws IOException {
        return textAt(bytes, starts[shortAt(bytes, starts[index] + 1)]);
    }

    private static String textAt(byte[] bytes, int start) throws IOException {
        return new DataInputStream(new ByteArrayInputStream(bytes, start + 1, bytes.length)).readUTF();
    }

    private static int shortAt(byte[] bytes, int at) {
        return (bytes[at] & 0xff) << 8 | bytes[at + 1] & 0xff;
    }

    private static void setShortAt(byte[] bytes, int at, int value) {
        bytes[at] = (byte) (value >> 8);
        bytes[at + 1] = (byte) value;
    }
}
