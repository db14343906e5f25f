/** What JDK 21 needs because it has no critical downcalls. It can be deleted, with {@code jdk21.c} and {@code build/Thunks.java}, once 21 is no longer supported. */
package dev.himada.kernels.jdk21;
