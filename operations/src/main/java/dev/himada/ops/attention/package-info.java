/** Scaled dot-product attention. */
package dev.himada.ops.attention;
