/** The public API: start an {@link dev.himada.AdaptiveEngine}, and call its kernels. */
package dev.himada;
