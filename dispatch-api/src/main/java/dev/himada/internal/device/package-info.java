/** What the engine and a GPU back end share whatever the operation: buffers, transfers, failures and statistics. */
package dev.himada.internal.device;
