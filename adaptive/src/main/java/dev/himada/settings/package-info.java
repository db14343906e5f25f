/** Reads and checks an engine's settings from its builder, the system properties and the environment, and finds the back ends that they may name. */
package dev.himada.settings;
