package dev.himada.kernels.gpu.opencl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.condition.OS.LINUX;

import dev.himada.kernels.gpu.Rig;
import dev.himada.kernels.gpu.driver.DriverLibrary;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.regex.Pattern;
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

    /** The C library stands in for a driver, and one of its harmless functions for the driver's handler. */
    private static long installDriversHandler() {
        return C.pointer(
                "signal",
                SIGNAL,
                Linker.nativeLinker()
                        .defaultLookup()
                        .find("getppid")
                        .orElseThrow()
                        .address());
    }

    @Test
    void aHandlerIsPutBackWhileTheDriverIsStillAtWork() {
        long original = handler();
        long displaced = SignalGuard.preserved(Pattern.compile("libc"), () -> {
            long old = installDriversHandler();
            Rig.await(() -> handler() == original);
            return old;
        });
        assertThat(displaced).isEqualTo(original);
    }

    @Test
    void aHandlerThatSomebodyElseInstallsMeanwhileStays() {
        long original = SignalGuard.preserved(() -> C.pointer("signal", SIGNAL, IGNORE));
        try {
            assertThat(handler()).isEqualTo(IGNORE);
            SignalGuard.preserved(SignalGuardTest::installDriversHandler);
            assertThat(handler()).isNotIn(IGNORE, original);
        } finally {
            C.pointer("signal", SIGNAL, original);
        }
    }
}
