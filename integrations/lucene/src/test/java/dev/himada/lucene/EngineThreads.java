package dev.himada.lucene;

import com.carrotsearch.randomizedtesting.ThreadFilter;

/** The shared engine's threads live as long as the JVM, so they are no leak of a test. */
public final class EngineThreads implements ThreadFilter {
    @Override
    public boolean reject(Thread thread) {
        return thread.getName().startsWith("himada-");
    }
}
