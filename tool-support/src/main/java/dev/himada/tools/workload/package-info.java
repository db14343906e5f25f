/** A family at one shape as something to time: its random operands, its call of the engine, and the plain loop that speed-ups are measured against. */
package dev.himada.tools.workload;
