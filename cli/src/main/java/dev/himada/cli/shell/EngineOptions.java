package dev.himada.cli.shell;

import dev.himada.AdaptiveEngine;
import dev.himada.EngineBuilder;
import dev.himada.engine.EngineRuntime;
import dev.himada.engine.Internals;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of commands that start an engine or read its home. Other settings come from the environment. */
public final class EngineOptions {
    @Option(
            names = "--home",
            paramLabel = "DIR",
            description = "The folder of the log and profiles. Default: himada.home, else ~/.himada.")
    private @Nullable Path home;

    /** Returns a builder for an engine that tunes only what it is asked to. */
    public EngineBuilder builder() {
        EngineBuilder builder =
                AdaptiveEngine.builder().startupBudget(Duration.ZERO).jmx(false);
        return home == null ? builder : builder.home(home);
    }

    /** Returns a builder for an engine that only looks. It saves nothing, and does not write its telemetry over a program's. */
    public EngineBuilder observer() {
        EngineBuilder builder = builder().persist(false);
        Internals.of(builder).reporting = false;
        return builder;
    }

    /** Starts such an engine. */
    public EngineRuntime observe() {
        return Internals.of(observer().start());
    }

    public Path home() {
        try (EngineRuntime core = observe()) {
            return core.settings().home;
        }
    }
}
