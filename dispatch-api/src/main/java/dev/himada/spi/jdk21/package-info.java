/** What JDK 21 needs done differently. It can be deleted, with {@code jdk21.c} and {@code build/Thunks.java}, once 21 is no longer supported. */
package dev.himada.spi.jdk21;
