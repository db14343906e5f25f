package dev.himada.log;

/** The engine's logger. Looking one up is slow, so this class loads only when there is something to say. */
public final class Log {
    private static final System.Logger LOGGER = System.getLogger("dev.himada");

    private Log() {}

    public static void debug(String message) {
        LOGGER.log(System.Logger.Level.DEBUG, message);
    }

    public static void warn(String message) {
        LOGGER.log(System.Logger.Level.WARNING, message);
    }

    public static void warn(String message, Throwable cause) {
        LOGGER.log(System.Logger.Level.WARNING, message, cause);
    }
}
