/** Defines the Flight Recorder events, and records them while a recording asks for them. */
package dev.himada.trace;
