/** Implements the public device API: resident buffers and batches, on a GPU or on the host. */
package dev.himada.device;
