import java.io.*;
import java.util.*;

/** Prints the sum of its input. Now and then it earns the verdict that its argument names. */
public class Sum {
    static int sum;

    public static void main(String[] args) {
        Scanner in = new Scanner(new FileInputStream(FileDescriptor.in));
        for (int n = in.nextInt(); n > 0; n--) sum += in.nextInt();
        String fault = args.length > 0 && sum % 50 == 33 ? args[0] : "";
        for (List<long[]> all = new ArrayList<>(); fault.equals("MLE"); ) all.add(new long[1 << 20]);
        PrintWriter out = new PrintWriter(new FileOutputStream(FileDescriptor.out));
        out.println(fault.equals("WA") ? -1 : sum);
        out.close();
        System.exit(fault.equals("RE") ? 3 : 0);
    }
}
