/** A faster replacement for Spring AI's {@code SimpleVectorStore}, which Spring Boot configures. */
package dev.himada.springai;
