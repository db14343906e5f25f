/** Operations that fold vectors into a number: dot, sum, min, max, norm, cosine and squared distance. */
package dev.himada.ops.reduce;
