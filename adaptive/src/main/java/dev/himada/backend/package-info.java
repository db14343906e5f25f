/** Opens an engine's back ends, and lists the families and variants that they and the user supply. */
package dev.himada.backend;
