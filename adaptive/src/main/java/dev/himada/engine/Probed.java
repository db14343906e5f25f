package dev.himada.engine;

import dev.himada.BackendStatus;

/** How a back end's probe ended. */
record Probed(String name, boolean available, String detail, String remedy) implements BackendStatus {}
