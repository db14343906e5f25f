package dev.himada.trace;

import jdk.jfr.Category;
import jdk.jfr.Event;
import jdk.jfr.StackTrace;

/** What all of Himada's events share. Their names and fields are a stored format: see docs/formats.md. */
@Category("Himada")
@StackTrace(false)
public abstract class HimadaEvent extends Event {}
