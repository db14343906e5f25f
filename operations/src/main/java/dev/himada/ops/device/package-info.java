/** The contract of a GPU back end, including the operations on resident buffers. */
package dev.himada.ops.device;
