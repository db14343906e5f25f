/** The tuning thread's side of adaptation: what to load, prepare, race and save, and when. */
package dev.himada.tune;
