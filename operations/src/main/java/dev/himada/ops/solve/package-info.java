/** Linear systems and least squares: the factorisations, and the choice among them. */
package dev.himada.ops.solve;
