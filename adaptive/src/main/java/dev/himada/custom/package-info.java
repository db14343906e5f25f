/** Adapts the kernels and families that users supply to the engine's internal contracts. */
package dev.himada.custom;
