package dev.himada.kernels.gpu.opencl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.condition.OS.LINUX;

import dev.himada.kernels.gpu.driver.DriverLibrary;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;

@EnabledOnOs(LINUX)
class SignalGuardTest {
    /** The JVM has no use for SIGWINCH, which is ignored by default. */
    private static final int SIGNAL = 28;

    private static final long IGNORE = 1;
    private static final DriverLibrary C =
            new DriverLibrary(Linker.nativeLinker().defaultLookup());

    private static long handler() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment action = arena.allocate(256, Long.BYTES);
            C.call("sigaction", SIGNAL, MemorySegment.NULL, action);
            return action.get(ValueLayout.JAVA_LONG, 0);
        }
    }

    private static long ignoreSignal() {
        C.pointer("signal", SIGNAL, IGNORE);
        return handler();
    }

    @Test
    void aDriverCannotReplaceAHandlerEvenForAMoment() {
        long original = handler();
        assertThat(SignalGuard.preserved(SignalGuardTest::ignoreSignal))
                .isEqualTo(original)
                .isNotEqualTo(IGNORE);
    }

    @Test
    void norCanAThreadThatItStarts() {
        long original = handler();
        long seen = SignalGuard.preserved(
                () -> CompletableFuture.supplyAsync(SignalGuardTest::ignoreSignal, task -> new Thread(task).start())
                        .join());
        assertThat(seen).isEqualTo(original);
    }

    @Test
    void theCallerStillCan() {
        long original = SignalGuard.preserved(SignalGuardTest::handler);
        try {
            assertThat(ignoreSignal()).isEqualTo(IGNORE);
        } finally {
            C.pointer("signal", SIGNAL, original);
        }
    }
}
