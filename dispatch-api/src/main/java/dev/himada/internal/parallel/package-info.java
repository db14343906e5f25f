/** The worker pool on which large calls run, and the lock-free structures that callers share. */
package dev.himada.internal.parallel;
