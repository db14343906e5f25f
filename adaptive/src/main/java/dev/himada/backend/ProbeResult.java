package dev.himada.backend;

import dev.himada.BackendStatus;

/** How a back end's probe ended. */
record ProbeResult(String name, boolean available, String detail, String remedy) implements BackendStatus {}
