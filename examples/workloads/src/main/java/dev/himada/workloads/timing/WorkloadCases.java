package dev.himada.workloads.timing;

import dev.himada.api.Metric;
import dev.himada.api.Storage;
import dev.himada.ops.Families;
import dev.himada.tools.terminal.Text;
import dev.himada.tools.timing.ChildProcess;
import dev.himada.tools.timing.InterleavedTimer;
import dev.himada.tools.timing.Report;
import dev.himada.tools.timing.ReportRow;
import dev.himada.tools.timing.Samples;
import dev.himada.tools.timing.Turn;
import dev.himada.workloads.Corpora;
import dev.himada.workloads.MiniLm;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The cases in which Himada and a peer take turns, each in a new process. */
record WorkloadCases(Sides sides, Report report) {
    private static final int ROUNDS = 7;
    private static final int JDK_ROUNDS = 60;
    private static final int WARM_ROUNDS = 3;
    private static final Duration REST = Duration.ofMillis(40);
    private static final int JIT_ROUNDS = 30;
    private static final List<String> SOLVE_METHODS = List.of("cholesky", "lu", "qr");

    /** Each is a family and its rows of 128 floats. The first ones are short, and the others take 10 µs or more. */
    private static final List<String> JDK_CALLS =
            List.of(("dot 1,dot 32,add 8,shared-dot 8,score-dot 12,dot 1024,dot 8192,sum 2048,add 512,"
                            + "exp 256,softmax 128,gemv 1024,matmul 32,matmul 1024,score-dot 1024,shared-dot 1024")
                    .split(","));

    void search() {
        try (ChildProcess ours = sides.java("himada")) {
            Samples first = Samples.of(ours.nanos("first-seconds"));
            try (ChildProcess theirs = sides.java("onnxruntime")) {
                row(
                        "a sentence, in a JVM's first 10 s",
                        "ONNX Runtime",
                        first,
                        Samples.of(theirs.nanos("first-seconds")));
                compare("a sentence, one at a time", "ONNX Runtime", ours, theirs, "batches 1");
                String[] ways = sides.threads() == 1
                        ? new String[] {"batches 1", "batches 4", "batches 16"}
                        : new String[] {"batches 4", "batches 16", "callers 1", "callers 8"};
                compare("a sentence, the best way", "ONNX Runtime", ours, theirs, ways);
            }
        }
    }

    void int8Search() {
        try (ChildProcess ours = sides.java("himada-int8");
                ChildProcess theirs = sides.java("onnxruntime-int8")) {
            ours.nanos("first-seconds");
            theirs.nanos("first-seconds");
            compare("a sentence, one at a time, int8", "ONNX Runtime", ours, theirs, "batches 1");
        }
    }

    void job(String name, String peer) throws IOException {
        try (ChildProcess ours = sides.java("himada");
                ChildProcess python = sides.python()) {
            row(name + ", first run", peer, Samples.of(ours.nanos(name)), Samples.of(python.nanos(name)));
            compare(name, peer, ours, python, name);
        }
    }

    void ridge() throws IOException {
        job("ridge", "NumPy and SciPy");
        try (ChildProcess ours = sides.java("himada");
                ChildProcess python = sides.python()) {
            report.note(python.send("ridge-error " + ours.send("ridge-weights").await("weights"))
                    .await("error"));
        }
    }

    void solve() throws IOException {
        for (String method : SOLVE_METHODS) {
            try (ChildProcess ours = sides.java("himada");
                    ChildProcess python = sides.python()) {
                new InterleavedTimer(tasks(ours, "solve " + method + " 200")).warm(2 * JIT_ROUNDS);
                for (int order : List.of(200, 500, 1000, 2000, 4000)) {
                    compare(method + " " + order, "OpenBLAS", ours, python, "solve " + method + " " + order);
                }
            }
        }
    }

    void solveInJava() {
        for (String method : SOLVE_METHODS) {
            try (ChildProcess ours = sides.java("himada");
                    ChildProcess theirs = sides.java("stock")) {
                for (int order : List.of(4, 8, 16, 32, 44, 64, 72, 500, 1000)) {
                    String task = " " + method + " " + order;
                    List<Turn> own = tasks(ours, "solve" + task);
                    List<Turn> others = tasks(theirs, "ejml" + task, "ojalgo" + task);
                    timer(own, others).warm(order == 4 ? JIT_ROUNDS : order < 500 ? JIT_ROUNDS / 3 : 0);
                    compare(task.strip(), "EJML or ojAlgo", own, others);
                }
            }
        }
    }

    /** Each row is against the fastest of the libraries, in the fastest of its ways. */
    void formulas() throws IOException {
        List<String> peers = new ArrayList<>(List.of("NumPy|", "numexpr|", "Numba|", "JAX|", "JAX|donated"));
        peers.addAll(sides.threads() > 1 ? List.of("Numba|parallel") : List.of());
        for (FormulaCase formula : FormulaCase.SHARED) {
            try (ChildProcess ours = sides.java("himada");
                    ChildProcess python = sides.python()) {
                for (String cell : List.of("f32 20000", "f64 20000", "f32 4000000", "f64 4000000")) {
                    List<Turn> own = tasks(ours, "formula " + formula + " " + cell);
                    String task = String.join("|", cell.replace(' ', '|'), formula.arrays, formula.text);
                    List<Turn> others = tasks(
                            python,
                            peers.stream()
                                    .map(peer -> "formula " + peer + "|" + task)
                                    .toArray(String[]::new));
                    new InterleavedTimer(own).warm(JIT_ROUNDS);
                    List<Samples> times =
                            timer(own, others).resting(REST).warm(WARM_ROUNDS).run(ROUNDS, Duration.ZERO);
                    Samples best = fastest(times.subList(1, times.size()));
                    row(
                            Text.label(formula) + " " + cell,
                            peers.get(times.indexOf(best) - 1).replace('|', ' ').strip(),
                            times.getFirst(),
                            best);
                }
            }
        }
    }

    void formulaLoops() {
        for (FormulaCase formula : FormulaCase.values()) {
            try (ChildProcess ours = sides.java("himada")) {
                for (String size : List.of("4096", "20000", "4000000")) {
                    for (String type : List.of("f32", "f64")) {
                        String task = formula + " " + type + " " + size;
                        List<Turn> own = tasks(ours, "formula " + task);
                        List<Turn> loop = tasks(ours, "formula-loop " + task);
                        timer(own, loop).warm(size.equals("4096") ? JIT_ROUNDS : 0);
                        compare(Text.label(formula) + " " + type + " " + size, "a Java loop", own, loop);
                    }
                }
            }
        }
    }

    void attention() {
        try (ChildProcess ours = sides.java("himada")) {
            for (String attention : List.of("attention", "causal-attention")) {
                compare(
                        attention + " of 2048 tokens",
                        "three calls",
                        tasks(ours, attention + " 2048"),
                        tasks(ours, "attention-by-calls 2048"));
            }
        }
    }

    void decoding() throws IOException {
        for (String type : List.of("f32", "f16")) {
            try (ChildProcess ours = sides.java("himada");
                    ChildProcess python = sides.python()) {
                String task = "decoding " + type;
                new InterleavedTimer(tasks(ours, task)).warm(JIT_ROUNDS);
                compare(
                        "a token's attention on " + type,
                        "PyTorch",
                        tasks(ours, task),
                        tasks(python, task + " grouped", task + " tokens", task + " products"));
            }
        }
    }

    void prefilter() throws IOException {
        for (Corpora corpus : Corpora.values()) {
            String name = Text.label(corpus);
            String flat = "flat " + corpus.cols + " " + corpus.file();
            try (ChildProcess ours = sides.java("himada");
                    ChildProcess python = sides.python()) {
                List<Turn> prefiltered = tasks(ours, "prefilter " + name);
                compare("prefiltered top-10, " + name, "plain topK", prefiltered, tasks(ours, "plain " + name));
                compare("prefiltered top-10, " + name, "Faiss", prefiltered, tasks(python, flat));
            }
        }
    }

    void kMeans() throws IOException {
        job("k-means 64", "Faiss");
        job("k-means 1024", "Faiss");
    }

    /** Faiss gets the faster of its scan and its matrix product, and unit vectors for a cosine. */
    void batches() throws IOException {
        for (Corpora corpus : Corpora.values()) {
            String file = corpus.cols + " " + corpus.file();
            try (ChildProcess ours = sides.java("himada");
                    ChildProcess python = sides.python()) {
                for (Metric metric : Metric.values()) {
                    for (int queries : new int[] {16, 256}) {
                        String task = "batch " + metric + "," + queries + ",";
                        compare(
                                "top-10 of " + queries + ", " + Text.label(corpus) + ", " + Text.label(metric),
                                "Faiss",
                                tasks(ours, "batch " + corpus + " " + metric + " " + queries + " 10"),
                                queries > 16
                                        ? tasks(python, task + "product " + file)
                                        : tasks(python, task + "product " + file, task + "scan " + file));
                    }
                }
            }
        }
    }

    /** Each row is against Himada itself: one query fewer for each query's time, or a k of 100. */
    void batchSizes() throws IOException {
        var unused = Corpora.MINILM.file();
        for (String kind : List.of("batch", "prefiltered-batch")) {
            try (ChildProcess ours = sides.java("himada")) {
                String task = kind + " MINILM DOT ";
                List<Turn> turns = IntStream.rangeClosed(1, 32)
                        .<Turn>mapToObj(queries -> () -> ours.nanos(task + queries + " 10") / queries)
                        .toList();
                List<Samples> times =
                        new InterleavedTimer(turns).warm(WARM_ROUNDS).run(ROUNDS, Duration.ZERO);
                for (int i = 1; i < times.size(); i++) {
                    row("a query of " + (i + 1) + ", " + kind, "one of " + i, times.get(i), times.get(i - 1));
                }
                for (int queries : new int[] {1, 16}) {
                    compare(
                            "top-10,000 of " + queries + ", " + kind,
                            "top-100",
                            tasks(ours, task + queries + " 10000"),
                            tasks(ours, task + queries + " 100"));
                }
            }
        }
    }

    void narrowScores() {
        for (String kind : List.of("int8", "int4", "binary", "hamming")) {
            try (ChildProcess ours = sides.java("himada");
                    ChildProcess theirs = sides.java("stock-vector")) {
                for (int rows : new int[] {1000, 100_000}) {
                    for (String peer :
                            kind.matches("int8|hamming") ? List.of("Lucene", "SimSIMD") : List.of("Lucene")) {
                        List<Turn> own = tasks(
                                ours,
                                (kind.equals("hamming") ? "" : "score-") + kind + " 1x" + MiniLm.WIDTH + "x" + rows);
                        List<Turn> other = tasks(theirs, peer.toLowerCase(Locale.ROOT) + " " + kind + " " + rows);
                        // Lucene's Vector API code is very slow until the JIT has compiled it.
                        timer(own, other).warm(20);
                        compare(kind + " scores of " + rows + " rows", peer, own, other);
                    }
                }
            }
        }
    }

    void narrowWeights() {
        for (String kind : List.of("f16", "bf16", "int8", "int4")) {
            try (ChildProcess ours = sides.java("himada")) {
                String work = "1x4096x14336, " + kind;
                List<Turn> own = tasks(ours, "product " + kind);
                compare(work, "f32", own, tasks(ours, "product f32"));
                if (!kind.equals("int8")) {
                    compare(work, kind.equals("int4") ? "Jlama" : "Jlama's bf16", own, tasks(ours, "jlama " + kind));
                }
            }
        }
    }

    /** PyTorch gets the faster of the two layouts of b. */
    void bf16Matmul() throws IOException {
        try (ChildProcess ours = sides.java("himada");
                ChildProcess python = sides.python()) {
            for (String shape : List.of("128x384x1536", "512x768x3072", "1024x1024x1024", "2048x2048x2048")) {
                String task = "bf16 " + shape;
                List<Turn> own = tasks(ours, "matmul-" + task);
                compare(task, "mm", own, tasks(python, task + " mm", task + " mm-transposed"));
                compare(task, "packed linear", own, tasks(python, task + " linear"));
            }
        }
    }

    void stores() throws IOException {
        for (String host : List.of("LangChain4j", "Spring-AI")) {
            adding(host);
            for (Corpora corpus : List.of(Corpora.MINILM, Corpora.FASHION)) {
                var unused = corpus.file();
                for (int rows : new int[] {100, 50_000}) {
                    try (ChildProcess ours = sides.java("himada");
                            ChildProcess theirs = sides.java("stock")) {
                        compare(
                                "top-10 of " + rows + ", " + corpus,
                                host,
                                ours,
                                theirs,
                                host + " " + corpus + " " + rows);
                    }
                }
            }
        }
    }

    /** A program fills its store once, so each round has new processes. */
    private void adding(String host) throws IOException {
        var unused = Corpora.MINILM.file();
        List<Turn> turns = Stream.of("himada", "stock")
                .<Turn>map(library -> () -> {
                    try (ChildProcess side = sides.java(library)) {
                        return side.nanos("adding MINILM " + host + " 500000");
                    }
                })
                .toList();
        List<Samples> times = new InterleavedTimer(turns).run(3, Duration.ZERO);
        row("adding 500,000, MINILM", host, times.getFirst(), times.getLast());
    }

    void lucene() throws IOException {
        for (String flag : List.of("-vector", "")) {
            for (String index : List.of("MINILM 32", "FASHION 32", "MINILM 8", "MINILM 4")) {
                Corpora.named(index.substring(0, index.indexOf(' '))).file();
                // Without the flag, Lucene takes a minute for each index.
                lucene(flag, index, flag.isEmpty() ? 1 : 3);
            }
        }
    }

    /** Builds an index in new processes for each round, and searches that of the last. */
    private void lucene(String flag, String index, int rounds) {
        String peer = flag.isEmpty() ? "Lucene, no flag" : "Lucene";
        Samples own = new Samples();
        Samples other = new Samples();
        for (int round = 1; round <= rounds; round++) {
            try (ChildProcess ours = sides.java("himada-lucene" + flag);
                    ChildProcess theirs = sides.java("stock-lucene" + flag)) {
                other.add(theirs.nanos("hnsw-index " + index));
                own.add(ours.nanos("hnsw-index " + index));
                if (round == rounds) {
                    row("indexing " + index + " bits", peer, own, other);
                    compare("searching " + index + " bits", peer, ours, theirs, "hnsw-search");
                    report.note("recall@10 of " + index + " bits: "
                            + ours.send("hnsw-recall").await("recall") + ", and "
                            + theirs.send("hnsw-recall").await("recall") + " in " + peer);
                }
            }
        }
    }

    void gpu() throws IOException {
        try (ChildProcess ours = sides.java("himada");
                ChildProcess python = sides.python()) {
            if (ours.send("device").await("device").equals("cpu")) {
                report.note("gpu is left out, because there is none: see 'himada devices'");
                return;
            }
            for (String job : List.of(
                    "sentences f32",
                    "sentences halves",
                    "chain f32",
                    "black-scholes f32",
                    "top-10 256",
                    "top-10 1",
                    "matmul 2048",
                    "matmul 4096",
                    "matmul 8192")) {
                new InterleavedTimer(tasks(ours, "gpu " + job)).warm(ROUNDS);
                compare(job, "PyTorch", ours, python, "gpu " + job);
            }
            compare(
                    "chain, of three arrays",
                    "a copy, of two",
                    tasks(ours, "gpu chain f32"),
                    tasks(ours, "gpu copy f32"));
            report.note(ours.send("gpu-accuracy").await("accuracy"));
        }
    }

    void jdk21() {
        String home = System.getenv("JDK21_HOME");
        if (home == null) {
            report.note("jdk21 is left out, because JDK21_HOME is not set");
            return;
        }
        try (ChildProcess old = sides.java(home, "himada");
                ChildProcess current = sides.java("himada")) {
            for (String call : JDK_CALLS) {
                String[] words = call.replace("shared-", "").split(" ", 2);
                String tuned = "tuned " + (call.startsWith("shared-") ? Storage.SHARED : Storage.HEAP) + " "
                        + call(words[0], Integer.parseInt(words[1]), 128);
                // Each number gets arrays of its own, since their alignment matters more than the JDK.
                AtomicInteger round = new AtomicInteger();
                Supplier<String> task = () -> tuned + " " + round.get() % 10;
                List<Samples> times = timer(
                                List.of(() -> old.nanos(task.get())), List.of(() -> current.nanos(task.get())))
                        .beforeEachRound(random -> round.incrementAndGet())
                        .warm(JDK_ROUNDS / 2)
                        .run(JDK_ROUNDS, Duration.ZERO);
                row(call + "x128 on JDK 21", "JDK " + Runtime.version().feature(), times.getFirst(), times.getLast());
            }
        }
    }

    /** Returns the task that calls a family on rows × cols floats. */
    private static String call(String family, int rows, int cols) {
        String shape = switch (family) {
            case "matmul" -> rows + "x" + cols + "x" + cols;
            case "score-dot" -> "1x" + cols + "x" + rows;
            default ->
                Families.named(family).sizing().dimensions() == 1 ? Integer.toString(rows * cols) : rows + "x" + cols;
        };
        return family + " " + shape;
    }

    private static List<Turn> tasks(ChildProcess side, String... tasks) {
        return Stream.of(tasks).<Turn>map(task -> () -> side.nanos(task)).toList();
    }

    private static InterleavedTimer timer(List<Turn> ours, List<Turn> theirs) {
        return new InterleavedTimer(
                Stream.concat(ours.stream(), theirs.stream()).toList());
    }

    private void compare(String work, String peer, ChildProcess ours, ChildProcess theirs, String... tasks) {
        compare(work, peer, tasks(ours, tasks), tasks(theirs, tasks));
    }

    /** Adds a row for the best of each side's tasks. */
    private void compare(String work, String peer, List<Turn> ours, List<Turn> theirs) {
        List<Samples> times =
                timer(ours, theirs).resting(REST).warm(WARM_ROUNDS).run(ROUNDS, Duration.ZERO);
        row(work, peer, fastest(times.subList(0, ours.size())), fastest(times.subList(ours.size(), times.size())));
    }

    private static Samples fastest(List<Samples> tasks) {
        return Collections.min(tasks, Comparator.comparingDouble(Samples::median));
    }

    private void row(String work, String peer, Samples own, Samples other) {
        report.add(new ReportRow()
                .text("work", work)
                .count("threads", sides.threads())
                .time("Himada", own)
                .text("peer", peer)
                .time("its time", other)
                .ratio("speed-up", other, own));
    }
}
