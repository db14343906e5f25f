/** The views that a program passes as operands, and the device on which it keeps resident buffers. */
package dev.himada.api;
