import java.io.*;

public class Main {
    public static void main(String[] args) throws IOException {
        StreamTokenizer in = new StreamTokenizer(new BufferedInputStream(System.in));
        long endingHere = 0, best = Long.MIN_VALUE;
        for (in.nextToken(); in.nextToken() != StreamTokenizer.TT_EOF; )
            best = Math.max(best, endingHere = Math.max(endingHere, 0) + (long) in.nval);
        System.out.println(best);
    }
}
