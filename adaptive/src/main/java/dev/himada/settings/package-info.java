/** Reads and checks an engine's settings from its builder, the system properties and the environment. */
package dev.himada.settings;
