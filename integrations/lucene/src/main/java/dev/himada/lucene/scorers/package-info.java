/** Lucene's scorer interfaces, implemented by bulk calls on an engine. */
package dev.himada.lucene.scorers;
