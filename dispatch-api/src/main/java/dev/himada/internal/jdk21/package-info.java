/** What JDK 21 needs done differently. It can be deleted once 21 is no longer supported. */
package dev.himada.internal.jdk21;
