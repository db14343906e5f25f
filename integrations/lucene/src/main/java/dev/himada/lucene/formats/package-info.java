/** The vector formats, which are Lucene's own readers and writers with another scorer, and their registration. */
package dev.himada.lucene.formats;
