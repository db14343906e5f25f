/** What loading native code needs to know of the machine: its instruction sets and its safe temporary folders. */
package dev.himada.kernels.platform;
