/** Atomic slots, and ways to wait for a lock or a thread that suit virtual threads and keep interrupts. */
package dev.himada.internal.waiting;
