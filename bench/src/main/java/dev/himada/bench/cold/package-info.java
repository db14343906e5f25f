/** The parent process of {@code himada bench --cold}: each case starts child JVMs and judges what they print. */
package dev.himada.bench.cold;
