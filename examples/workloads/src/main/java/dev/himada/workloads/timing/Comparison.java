package dev.himada.workloads.timing;

import dev.himada.internal.Median;
import dev.himada.tools.terminal.Table;
import dev.himada.tools.terminal.Text;
import dev.himada.workloads.Corpora;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Times Himada and a peer in alternating turns, each in a new process, and prints a table. */
public final class Comparison {
    private static final List<String> CASES = List.of(
            "search",
            "k-means",
            "covariance",
            "families",
            "prefilter",
            "recall",
            "narrow-scores",
            "narrow-weights",
            "int8-search",
            "bf16-matmul",
            "stores",
            "lucene",
            "jdk21");
    private static final int ROUNDS = 7;
    private static final int JDK_ROUNDS = 60;
    private static final int WARM_TURNS = 3;
    private static final long REST_MILLIS = 40;

    private final Table table =
            new Table().text("work").numbers("threads", "Himada").text("peer").numbers("its time", "speed-up");
    private int threads;

    private Comparison() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        List<String> cases = args.length == 0 ? CASES : List.of(args);
        if (!CASES.containsAll(cases)) {
            System.err.println("himada bench --workloads: choose from " + String.join(", ", CASES));
            System.exit(2);
        }
        Comparison comparison = new Comparison();
        try {
            for (String name : cases) {
                for (int threads = 1;
                        threads <= (name.matches("families|recall|narrow-scores|stores|lucene|jdk21") ? 1 : 2);
                        threads++) {
                    comparison.threads = threads;
                    comparison.run(name);
                }
            }
        } finally {
            if (!cases.equals(List.of("recall"))) {
                PrintWriter out = new PrintWriter(System.out, true, StandardCharsets.UTF_8);
                comparison.table.print(out);
                out.flush();
            }
        }
    }

    private void run(String name) throws IOException, InterruptedException {
        switch (name) {
            case "search" -> search();
            case "prefilter" -> prefilter();
            case "recall" -> Recall.printAll();
            case "narrow-scores" -> narrowScores();
            case "narrow-weights" -> narrowWeights();
            case "int8-search" -> int8Search();
            case "bf16-matmul" -> bf16Matmul();
            case "stores" -> stores();
            case "lucene" -> lucene();
            case "jdk21" -> jdk21();
            default -> againstPython(name);
        }
    }

    /** The stores run on the shared engine, which may use every core. */
    private void stores() throws IOException, InterruptedException {
        threads = Runtime.getRuntime().availableProcessors();
        for (String host : List.of("LangChain4j", "Spring-AI")) {
            for (Corpora corpus : List.of(Corpora.MINILM, Corpora.FASHION)) {
                var unused = corpus.file();
                for (int rows : new int[] {100, 50_000}) {
                    try (SideProcess ours = SideProcess.java("himada", threads);
                            SideProcess theirs = SideProcess.java("stock", threads)) {
                        String task = host + " " + corpus + " " + rows;
                        compare("top-10 of " + rows + ", " + corpus, host, ours, task, theirs, task);
                    }
                }
            }
        }
    }

    private void lucene() throws IOException, InterruptedException {
        for (String flag : List.of("-vector", "")) {
            for (String index : List.of("MINILM 32", "FASHION 32", "MINILM 8", "MINILM 4")) {
                Corpora.named(index.substring(0, index.indexOf(' '))).file();
                // Without the flag, Lucene takes a minute for each index.
                lucene(flag, index, flag.isEmpty() ? 1 : 3);
            }
        }
    }

    /** Builds an index in new processes for each round, and searches that of the last. */
    private void lucene(String flag, String index, int rounds) throws IOException, InterruptedException {
        String peer = flag.isEmpty() ? "Lucene, no flag" : "Lucene";
        double[] own = new double[rounds];
        double[] other = new double[rounds];
        for (int round = 0; round < rounds; round++) {
            try (SideProcess ours = SideProcess.java("himada-lucene" + flag, threads);
                    SideProcess theirs = SideProcess.java("stock-lucene" + flag, threads)) {
                other[round] = theirs.seconds("hnsw-index " + index);
                own[round] = ours.seconds("hnsw-index " + index);
                if (round == rounds - 1) {
                    row("indexing " + index + " bits", peer, own, other);
                    compare("searching " + index + " bits", peer, ours, "hnsw-search", theirs, "hnsw-search");
                    System.out.printf(
                            Locale.ROOT,
                            "recall@10 of %s bits: %.3f, and %.3f in %s%n",
                            index,
                            ours.seconds("hnsw-recall"),
                            theirs.seconds("hnsw-recall"),
                            peer);
                }
            }
        }
    }

    private void jdk21() throws IOException, InterruptedException {
        String home = System.getenv("JDK21_HOME");
        if (home == null) {
            System.err.println("himada bench --workloads: jdk21 is left out, because JDK21_HOME is not set");
            return;
        }
        try (SideProcess old = SideProcess.java(home, "himada", threads);
                SideProcess current = SideProcess.java("himada", threads)) {
            for (String call : JdkTasks.ALL) {
                double[] own = new double[JDK_ROUNDS];
                double[] other = new double[JDK_ROUNDS];
                for (int round = -JDK_ROUNDS / 2; round < JDK_ROUNDS; round++) {
                    // Each number gets arrays of its own, since their alignment matters more than the JDK.
                    String task = "tuned " + call.replace(" ", " " + Math.floorMod(round, 10) + " ");
                    own[Math.max(0, round)] = old.seconds(task);
                    other[Math.max(0, round)] = current.seconds(task);
                }
                row(call + "x128 on JDK 21", "JDK " + Runtime.version().feature(), own, other);
            }
        }
    }

    private void prefilter() throws IOException, InterruptedException {
        for (Corpora corpus : Corpora.values()) {
            String name = corpus.name().toLowerCase(Locale.ROOT);
            String flat = "flat " + corpus.cols + " " + corpus.file();
            try (SideProcess ours = SideProcess.java("himada", threads);
                    SideProcess python = SideProcess.python(threads)) {
                compare("prefiltered top-10, " + name, "plain topK", ours, "prefilter " + name, ours, "plain " + name);
                compare("prefiltered top-10, " + name, "Faiss", ours, "prefilter " + name, python, flat);
            }
        }
    }

    private void narrowScores() throws IOException, InterruptedException {
        var unused = Corpora.MINILM.file();
        for (String kind : List.of("int8", "int4", "binary", "hamming")) {
            try (SideProcess ours = SideProcess.java("himada", threads);
                    SideProcess theirs = SideProcess.java("stock-vector", threads)) {
                for (int rows : new int[] {1000, 100_000}) {
                    for (String peer :
                            kind.matches("int8|hamming") ? List.of("Lucene", "SimSIMD") : List.of("Lucene")) {
                        String task = " " + kind + " " + rows;
                        // Lucene's Vector API code is very slow until the JIT has compiled it.
                        for (int turn = 0; turn < 20; turn++) {
                            ours.seconds("scores" + task);
                            theirs.seconds(peer.toLowerCase(Locale.ROOT) + task);
                        }
                        compare(
                                kind + " scores of " + rows + " rows",
                                peer,
                                ours,
                                "scores" + task,
                                theirs,
                                peer.toLowerCase(Locale.ROOT) + task);
                    }
                }
            }
        }
    }

    private void narrowWeights() throws IOException, InterruptedException {
        for (String kind : List.of("f16", "bf16", "int8", "int4")) {
            try (SideProcess ours = SideProcess.java("himada", threads)) {
                String work = "1x4096x14336, " + kind;
                compare(work, "f32", ours, "product " + kind, ours, "product f32");
                if (!kind.equals("int8")) {
                    compare(
                            work,
                            kind.equals("int4") ? "Jlama" : "Jlama's bf16",
                            ours,
                            "product " + kind,
                            ours,
                            "jlama " + kind);
                }
            }
        }
    }

    /** Runs on one thread, and then on all. PyTorch gets the faster of the two layouts of b. */
    private void bf16Matmul() throws IOException, InterruptedException {
        threads = threads == 1 ? 1 : Runtime.getRuntime().availableProcessors();
        try (SideProcess ours = SideProcess.java("himada", threads);
                SideProcess python = SideProcess.python(threads)) {
            for (String shape : List.of("128x384x1536", "512x768x3072", "1024x1024x1024", "2048x2048x2048")) {
                String task = "bf16 " + shape;
                compare(task, "mm", ours, List.of(task), python, List.of(task + " mm", task + " mm-transposed"));
                compare(task, "packed linear", ours, task, python, task + " linear");
            }
        }
    }

    private void int8Search() throws IOException, InterruptedException {
        try (SideProcess ours = SideProcess.java("himada-int8", threads);
                SideProcess theirs = SideProcess.java("onnxruntime-int8", threads)) {
            ours.seconds("first-seconds");
            theirs.seconds("first-seconds");
            compare("a sentence, one at a time, int8", "ONNX Runtime", ours, "batches 1", theirs, "batches 1");
        }
    }

    private void compare(
            String work, String peer, SideProcess ours, String ourTask, SideProcess theirs, String theirTask)
            throws IOException, InterruptedException {
        compare(work, peer, ours, List.of(ourTask), theirs, List.of(theirTask));
    }

    private void againstPython(String name) throws IOException, InterruptedException {
        try (SideProcess ours = SideProcess.java("himada", threads);
                SideProcess python = SideProcess.python(threads)) {
            if (!name.equals("families")) {
                String peer = name.equals("k-means") ? "Faiss" : "NumPy";
                row(name + ", first run", peer, new double[] {ours.seconds(name)}, new double[] {python.seconds(name)});
                compare(name, peer, ours, List.of(name), python, List.of(name));
                return;
            }
            for (String family : FamilyTasks.names()) {
                // Short calls feel the JIT, so they are warmed for longer.
                for (int turn = 0; turn < 30; turn++) {
                    ours.seconds(family + " 64");
                }
                for (int side : new int[] {64, 1024}) {
                    List<String> task = List.of(family + " " + side);
                    compare(family + " of " + side * side, "NumPy", ours, task, python, task);
                    if (family.equals("sort")) {
                        compare(
                                family + " of " + side * side,
                                "Arrays.sort",
                                ours,
                                task,
                                ours,
                                List.of("jdk-sort " + side));
                    }
                }
            }
            for (String attention : List.of("attention", "causal-attention")) {
                compare(
                        attention + " of 2048 tokens",
                        "three calls",
                        ours,
                        List.of(attention + " 2048"),
                        ours,
                        List.of("attention-by-calls 2048"));
            }
        }
    }

    private void search() throws IOException, InterruptedException {
        try (SideProcess ours = SideProcess.java("himada", threads)) {
            double[] first = {ours.seconds("first-seconds")};
            try (SideProcess theirs = SideProcess.java("onnxruntime", threads)) {
                row("a sentence, in a JVM's first 10 s", "ONNX Runtime", first, new double[] {
                    theirs.seconds("first-seconds")
                });
                List<String> single = List.of("batches 1");
                compare("a sentence, one at a time", "ONNX Runtime", ours, single, theirs, single);
                List<String> ways = threads == 1
                        ? List.of("batches 1", "batches 4", "batches 16")
                        : List.of("batches 4", "batches 16", "callers 1", "callers 8");
                compare("a sentence, the best way", "ONNX Runtime", ours, ways, theirs, ways);
            }
        }
    }

    /** Adds a row for the best of each side's tasks. */
    private void compare(
            String work,
            String peer,
            SideProcess ours,
            List<String> ourTasks,
            SideProcess theirs,
            List<String> theirTasks)
            throws IOException, InterruptedException {
        double[][] own = new double[ourTasks.size()][ROUNDS];
        double[][] other = new double[theirTasks.size()][ROUNDS];
        for (int round = -WARM_TURNS; round < ROUNDS; round++) {
            for (int i = 0; i < own.length; i++) {
                Thread.sleep(REST_MILLIS);
                own[i][Math.max(0, round)] = ours.seconds(ourTasks.get(i));
            }
            for (int i = 0; i < other.length; i++) {
                Thread.sleep(REST_MILLIS);
                other[i][Math.max(0, round)] = theirs.seconds(theirTasks.get(i));
            }
        }
        row(work, peer, fastest(own), fastest(other));
    }

    private static double[] fastest(double[][] tasks) {
        return Stream.of(tasks)
                .min(Comparator.comparingDouble(times -> Median.of(times.clone())))
                .orElseThrow();
    }

    private void row(String work, String peer, double[] own, double[] other) {
        double ratio = Median.of(IntStream.range(0, own.length)
                .mapToDouble(i -> other[i] / own[i])
                .toArray());
        table.row(List.of(
                work,
                Integer.toString(threads),
                Text.time(1e9 * Median.of(own)),
                peer,
                Text.time(1e9 * Median.of(other)),
                Text.figure(ratio) + "x"));
    }
}
