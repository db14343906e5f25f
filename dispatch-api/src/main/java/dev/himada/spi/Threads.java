package dev.himada.spi;

/** Waiting for the engine's own threads. */
public final class Threads {
    private Threads() {}

    /** Waits for a thread to end. An interrupt neither ends the wait nor is lost. */
    public static void join(Thread thread) {
        boolean interrupted = false;
        while (thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
