package dev.himada.kernels.blas;

import dev.himada.internal.parallel.ScratchPool;
import dev.himada.internal.waiting.Threads;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Runs the calls of a loaded BLAS on dedicated threads, which end when they are idle, and keeps their staging memory. */
final class BlasCalls {
    /** The stack of those threads. Some BLAS builds need hundreds of kilobytes, which a caller's thread may not have left. */
    private static final long STACK_BYTES = 16 << 20;

    final ScratchPool<StagingBuffers> staging;

    private final Cblas blas;
    private final ThreadPoolExecutor executor;
    private final Set<Thread> threads = Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    BlasCalls(Cblas blas, int threadsOfOneCall) {
        this.blas = blas;
        int concurrentCalls =
                blas.reentrant() ? Math.max(1, Runtime.getRuntime().availableProcessors() / threadsOfOneCall) : 1;
        this.staging = new ScratchPool<>(concurrentCalls, StagingBuffers::new, StagingBuffers::free);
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
        synchronized (BlasCalls.class) {
            call.accept(blas);
        }
    }

    void close() {
        executor.shutdown();
        Stream.of(threads.toArray(Thread[]::new)).forEach(Threads::join);
        staging.clear();
    }
}
