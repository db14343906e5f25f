/** What the shapes of operation share: an instruction set's microkernels, the naming of variants and the known-answer check. */
package dev.himada.ops.base;
