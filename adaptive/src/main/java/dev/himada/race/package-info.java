/** Warms and times variants on scratch data. */
package dev.himada.race;
