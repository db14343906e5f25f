package dev.himada.kernels.blas;

import dev.himada.api.Activation;
import dev.himada.ops.FamiliesF32;
import dev.himada.ops.FamiliesF64;
import dev.himada.spi.Backend;
import dev.himada.spi.Family;
import dev.himada.spi.Traits;
import dev.himada.spi.UnavailableException;
import dev.himada.spi.Variant;
import dev.himada.spi.memory.Element;
import dev.himada.spi.parallel.Threads;
import dev.himada.spi.parallel.Workers;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A loaded BLAS that has computed a test product correctly. Calls run on dedicated threads, which end when they are
 * idle.
 */
final class BlasLibrary implements Backend.Library {
    /**
     * The stack of those threads. Some BLAS builds need hundreds of kilobytes, which a caller's thread may not have
     * left.
     */
    private static final long STACK_BYTES = 16 << 20;

    /** The least work that goes to the BLAS. For a smaller product, the hand-over to another thread costs too much. */
    private static final double LEAST_WORK = 1 << 24;

    /** The library's vector width is not known, so the thermal policy assumes the widest, which makes the most heat. */
    private static final int VECTOR_BITS = 512;

    private final Cblas blas;
    private final ThreadPoolExecutor executor;
    private final Set<Thread> threads = Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    private BlasLibrary(Cblas blas) {
        this.blas = blas;
        int concurrentCalls =
                blas.reentrant() ? Math.max(1, Runtime.getRuntime().availableProcessors() / blas.threads()) : 1;
        this.executor = new ThreadPoolExecutor(
                concurrentCalls,
                concurrentCalls,
                5,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                this::newThread,
                (task, closed) -> runAlone(task));
        executor.allowCoreThreadTimeOut(true);
    }

    static BlasLibrary probe(Cblas blas) throws UnavailableException {
        BlasLibrary library = new BlasLibrary(blas);
        float[] c = new float[2];
        new BlasMatmul(Element.F32, library)
                .multiply(
                        1,
                        3,
                        2,
                        new float[] {1, 2, 3},
                        0,
                        3,
                        1,
                        new float[] {1, 2, 3, 4, 5, 6},
                        0,
                        2,
                        1,
                        c,
                        0,
                        2,
                        1,
                        0,
                        null,
                        0,
                        Activation.NONE);
        if (c[0] != 22 || c[1] != 28) {
            library.close();
            throw new UnavailableException(blas.file() + " gave a wrong product", "");
        }
        return library;
    }

    private Thread newThread(Runnable task) {
        Thread thread = Thread.ofPlatform()
                .name("himada-blas")
                .daemon()
                .stackSize(STACK_BYTES)
                .inheritInheritableThreadLocals(false)
                .unstarted(task);
        threads.add(thread);
        return thread;
    }

    /** Serves a call that comes after the engine has closed, and leaves no thread behind. */
    private synchronized void runAlone(Runnable task) {
        Thread thread = newThread(task);
        thread.start();
        Threads.join(thread);
    }

    void run(Consumer<Cblas> call) {
        try {
            CompletableFuture.runAsync(() -> enter(call), executor).join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    /**
     * Runs a call. A library that is not reentrant is locked for the whole process, because all engines share one
     * loaded copy.
     */
    private void enter(Consumer<Cblas> call) {
        if (blas.reentrant()) {
            call.accept(blas);
            return;
        }
        synchronized (BlasLibrary.class) {
            call.accept(blas);
        }
    }

    @Override
    public String description() {
        return blas.file() + " on " + blas.threads() + (blas.threads() == 1 ? " thread" : " threads");
    }

    @Override
    public String version() {
        return description();
    }

    @Override
    @SuppressWarnings("unchecked") // K is the contract of matmul when the family is that one.
    public <K> List<Variant<K>> variants(Family<K> family, Workers workers) {
        if ((family != FamiliesF32.MATMUL && family != FamiliesF64.MATMUL) || blas.threads() > workers.threads()) {
            return List.of();
        }
        K kernel = (K) new BlasMatmul(family.element(), this);
        Traits traits = new Traits(Traits.Code.FOREIGN, VECTOR_BITS, blas.threads(), false);
        return List.of(new Variant<>(
                "blas-" + blas.vendor().label(), traits, shape -> shape.work() >= LEAST_WORK, storage -> kernel));
    }

    @Override
    public void close() {
        executor.shutdown();
        Stream.of(threads.toArray(Thread[]::new)).forEach(Threads::join);
    }
}
