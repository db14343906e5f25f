/** The BLAS routines that an engine speeds up, and the generated class that routes all others to netlib. */
package dev.himada.netlib.routines;
