/** The caller's side of adaptation: buckets, the state of each variant in them, and what each bucket runs. Any thread may use it, and none of it waits for the tuning thread. */
package dev.himada.dispatch;
