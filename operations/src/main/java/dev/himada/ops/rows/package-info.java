/** Operations that rescale each row by its own statistics: softmax and the normalisations. */
package dev.himada.ops.rows;
