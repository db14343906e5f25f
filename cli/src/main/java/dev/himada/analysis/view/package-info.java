/** Answers each question that {@code himada analyze} can ask of a trace. */
package dev.himada.analysis.view;
