package dev.himada.bench;

import dev.himada.bench.peers.NativePeer;
import dev.himada.bench.peers.PeerLibraries;
import dev.himada.bench.study.Study;
import dev.himada.tools.terminal.CommandException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose a {@link Study}, its native libraries and its output files. */
final class StudyOptions {
    @Option(names = "--peers", description = "Compare the engine with Lucene, netlib, EJML, OpenBLAS and others.")
    boolean peers;

    @Option(names = "--regret", description = "Compare the engine's choice with the best single variant.")
    boolean regret;

    @Option(names = "--safepoints", description = "Time System.gc() during long calls and when idle.")
    boolean safepoints;

    @Option(names = "--dispatch", description = "Time a call through the engine and one straight to its kernel.")
    boolean dispatch;

    @Option(names = "--data", description = "Time each family on wide, masked, sorted, constant and sparse values.")
    boolean data;

    @Option(names = "--openblas", paramLabel = "FILE", description = "The OpenBLAS library for --peers.")
    @Nullable
    Path openblas;

    @Option(names = "--mkl", paramLabel = "FILE", description = "The mkl_rt library for --peers.")
    @Nullable
    Path mkl;

    @Option(names = "--libxsmm", paramLabel = "FILE", description = "The LIBXSMM library for --peers.")
    @Nullable
    Path libxsmm;

    @Option(names = "--faiss", paramLabel = "FILE", description = "The Faiss library for --peers.")
    @Nullable
    Path faiss;

    @Option(names = "--chart", paramLabel = "FILE", description = "Also draw the ratios of --peers as SVG.")
    @Nullable
    Path chart;

    @Option(names = "--markdown", paramLabel = "FILE", description = "Also write a study's tables as Markdown.")
    @Nullable
    Path markdown;

    Optional<Study> chosen() {
        return Stream.of(Study.values())
                .filter(study -> switch (study) {
                    case PEERS -> peers;
                    case REGRET -> regret;
                    case SAFEPOINTS -> safepoints;
                    case DISPATCH -> dispatch;
                    case DATA -> data;
                })
                .reduce((one, other) -> {
                    throw CommandException.badInput("--" + one.label() + " does not take --" + other.label());
                });
    }

    private @Nullable Path library(NativePeer peer) {
        return switch (peer) {
            case OPENBLAS -> openblas;
            case MKL -> mkl;
            case LIBXSMM -> libxsmm;
            case FAISS -> faiss;
        };
    }

    PeerLibraries peers(Study study) {
        return study == Study.PEERS ? PeerLibraries.find(this::library) : new PeerLibraries(Map.of(), List.of());
    }
}
