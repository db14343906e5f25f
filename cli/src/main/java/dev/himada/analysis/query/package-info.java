/** Holds what a view is given and what it returns: the options, the roofline and the result tables. */
package dev.himada.analysis.query;
