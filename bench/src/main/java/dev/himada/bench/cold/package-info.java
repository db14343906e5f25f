/** The parent process of {@code himada bench --cold}: each case starts child JVMs and reports what they print. */
package dev.himada.bench.cold;
