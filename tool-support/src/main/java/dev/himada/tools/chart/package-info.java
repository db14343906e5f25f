/** Writes SVG charts and the HTML around them, and escapes all text that goes into them. */
package dev.himada.tools.chart;
