/** Reads a Flight Recorder file into an in-memory trace of calls, spans and GPU activity. */
package dev.himada.analysis.trace;
