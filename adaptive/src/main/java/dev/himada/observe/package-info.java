/** Tells listeners, the log, JMX and the telemetry file what the engine has done. */
package dev.himada.observe;
