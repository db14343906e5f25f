package dev.himada.cli.trace;

import dev.himada.analysis.query.Query;
import dev.himada.analysis.query.ViewAnswer;
import dev.himada.analysis.trace.KernelFilter;
import dev.himada.analysis.trace.Trace;
import dev.himada.analysis.trace.TraceFile;
import dev.himada.analysis.view.View;
import dev.himada.cli.shell.JsonOutput;
import dev.himada.cli.shell.Subcommand;
import dev.himada.tools.terminal.CommandException;
import dev.himada.tools.terminal.OutputFile;
import dev.himada.tools.terminal.UserFiles;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Asks a question of a trace. */
@Command(
        name = "analyze",
        description = "Answers a question about a trace. With no view, lists findings and what to do about them.",
        footer = {
            "",
            "What costs the most?",
            "  top                 The kernels or operations that took the most time.",
            "  breakdown [OP]      The kernels that an operation called.",
            "  hotpath [OP]        An operation's time in kernels, other code and tracing.",
            "  source              The costliest call sites, if they were recorded.",
            "  launches            The longest single calls and GPU launches.",
            "How near the limit?",
            "  roofline, bound     How near each kernel is to it, and what holds it back.",
            "  bandwidth           The bytes that kernels and transfers moved, in GB/s.",
            "  occupancy           How full each CUDA launch can keep the GPU, and why.",
            "How steady?",
            "  variance            The spread among eight or more calls of one shape.",
            "  warmup              The calls until most were within 1.25x the late median.",
            "  outliers            Calls over the median by both 3x and 1 us, and whether",
            "                      they met a GC pause, heat, a switch or a race.",
            "  tuning              The time lost on fallbacks, and the time of races.",
            "What is wasted?",
            "  small               Calls up to 2 KiB and 2,048 flops; launches under 10 us.",
            "  fuse                Calls under 1 ms apart that one family could replace.",
            "  idle-between OP OP  The gaps from the end of one operation to the other.",
            "  memory              The peak use, leaks and churn of device buffers.",
            "How parallel?",
            "  concurrency         How long each number of threads and streams was busy.",
            "  critical-path       The longest chain of calls, across threads.",
            "  hotspot             The busiest stretch of the run.",
            "  timeline            Each thread's and stream's activity, as a line of text.",
            "What changed?",
            "  compare KERNEL KERNEL  Two kernels, overall and at the shapes that both ran.",
            "  regressions BASELINE   The medians against those of another trace. The exit",
            "                      status is 1 if one rose by both --percent and --absolute,",
            "                      or if there is nothing to compare.",
            "",
            "The JSON has the keys view, total_rows (before the limit), notes and missing",
            "(null, or what to record), and an array for each table. Keys end in their unit,",
            "a share or a change is a fraction, and an unknown number is null."
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class AnalyzeCommand extends Subcommand implements Callable<Integer> {
    private static final Pattern TIME = Pattern.compile("(\\d{1,9}(?:\\.\\d+)?) ?(ns|us|ms|s)");

    @Parameters(index = "0", paramLabel = "TRACE", description = "A Flight Recorder file.")
    private Path file;

    @Parameters(index = "1", arity = "0..1", paramLabel = "VIEW", description = "One of those below.")
    private String label = View.SUMMARY.label();

    @Parameters(index = "2..*", paramLabel = "NAME", description = "What the view asks about.")
    private List<String> names = new ArrayList<>();

    @Option(
            names = "--kernel",
            paramLabel = "KERNEL",
            split = ",",
            description = "Only these: dot, dot.f32, native or dot.f32/scalar.")
    private List<String> kernels = new ArrayList<>();

    @Option(names = "--limit", paramLabel = "N", description = "The most rows of a table. Default: 20.")
    private int limit = new Query().limit;

    @Option(names = "--json", description = "Prints one JSON object.")
    private boolean json;

    @Option(names = "--by", paramLabel = "WHAT", description = "For top: kernel (default) or operation.")
    private String by = "kernel";

    @Option(
            names = "--window",
            paramLabel = "TIME",
            description = "For hotspot, such as 10ms. Default: a hundredth of the trace.")
    private String window = "0ns";

    @Option(
            names = "--percent",
            paramLabel = "P",
            description = "For regressions: the least rise of a median. Default: 10.")
    private double percent = 10;

    @Option(
            names = "--absolute",
            paramLabel = "TIME",
            description = "For regressions: the least rise as a time. Default: 50ns.")
    private String absolute = "50ns";

    @Option(
            names = "--export",
            paramLabel = "FORMAT",
            description = "In place of a view, writes perfetto: Chrome trace JSON.")
    private @Nullable String export;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Writes to a file, not to standard output.")
    private @Nullable Path output;

    @Mixin
    private RooflineOptions roofline;

    @Override
    public Integer call() throws IOException {
        View view = View.named(label, names.size());
        Query query = query();
        if (export != null && (!export.equals("perfetto") || view != View.SUMMARY)) {
            throw CommandException.badInput("--export takes the format perfetto, and no view");
        }
        OutputFile target = output == null ? null : roofline.output(output).apartFrom(file);
        if (target != null && view == View.REGRESSIONS) {
            target.apartFrom(Path.of(names.getFirst()));
        }
        Trace trace = UserFiles.read(file, TraceFile::read);
        if (export != null) {
            emit(target, out -> Perfetto.write(View.narrowed(trace, query.kernels), out));
            return 0;
        }
        query.roofline = () -> roofline.of(trace);
        if (view == View.REGRESSIONS) {
            query.baseline = UserFiles.read(Path.of(names.getFirst()), TraceFile::read);
        }
        ViewAnswer answer = view.answer(trace, query);
        emit(target, out -> {
            if (json) {
                JsonOutput.print(out, AnswerJson.of(view, answer));
            } else {
                AnswerText.print(view, answer, out);
            }
        });
        // A regression check that had nothing to compare must fail, or a CI job would pass by mistake.
        return answer.regressed()
                        || (view == View.REGRESSIONS && answer.lacking().isPresent())
                ? 1
                : 0;
    }

    private void emit(@Nullable OutputFile target, Consumer<PrintWriter> content) {
        if (target == null) {
            content.accept(out());
        } else {
            target.writeText(content);
        }
    }

    private Query query() {
        if (limit < 1) {
            throw CommandException.badInput("--limit is " + limit + ", but must be at least 1");
        }
        if (!(percent >= 0)) {
            throw CommandException.badInput("--percent is " + percent + ", but must be at least 0");
        }
        if (!by.equals("kernel") && !by.equals("operation")) {
            throw CommandException.badInput("--by is '" + by + "', but must be kernel or operation");
        }
        Query query = new Query();
        query.kernels = new KernelFilter(kernels);
        query.limit = limit;
        query.names = names;
        query.byOperation = by.equals("operation");
        query.windowNanos = (long) nanos("--window", window);
        query.slowerBy = percent / 100;
        query.slowerByNanos = nanos("--absolute", absolute);
        return query;
    }

    private static double nanos(String option, String text) {
        Matcher time = TIME.matcher(text.equals("0") ? "0ns" : text);
        if (!time.matches()) {
            throw CommandException.badInput(
                    option + " is '" + text + "', but must be a time such as 50ns, 2us, 10ms or 1s");
        }
        return Double.parseDouble(time.group(1))
                * Math.pow(1000, List.of("ns", "us", "ms", "s").indexOf(time.group(2)));
    }
}
