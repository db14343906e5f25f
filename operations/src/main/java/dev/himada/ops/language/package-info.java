/** The language of users' formulas. {@link Parser} turns text into a {@link Script}, and {@link Compiler} that into a {@link Program}. */
package dev.himada.ops.language;
