package dev.himada.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.himada.internal.memory.Element;
import dev.himada.ops.device.Residence;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class HandleTest {
    private final List<Object> released = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Void> entered = new CompletableFuture<>();
    private final CompletableFuture<Void> leave = new CompletableFuture<>();

    /** A residence whose copy lasts until the test ends it. */
    private final ResidentCalls calls = new ResidentCalls(
            (Residence) Proxy.newProxyInstance(
                    Residence.class.getClassLoader(), new Class<?>[] {Residence.class}, (proxy, method, arguments) -> {
                        if (method.getName().equals("release")) {
                            released.add(((Residence.Buffer) arguments[0]).memory());
                        } else {
                            entered.complete(null);
                            leave.join();
                        }
                        return null;
                    }),
            (family, variant) -> {},
            null);

    private Handle handle(String name) {
        return new FloatHandle(calls, new Residence.Buffer(name, Element.F32, 1, 1));
    }

    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void closingWaitsForNoOperationAndTakesNoMemoryFromOne() throws InterruptedException {
        Handle used = handle("used");
        Thread copier = Thread.ofPlatform().start(() -> calls.copy(used, used));
        entered.join();
        handle("idle").close();
        used.close();
        assertThat(released).containsExactly("idle");
        assertThatIllegalStateException().isThrownBy(() -> calls.copy(used, used));

        leave.complete(null);
        copier.join();
        used.close();
        assertThat(released).containsExactly("idle", "used");
    }
}
