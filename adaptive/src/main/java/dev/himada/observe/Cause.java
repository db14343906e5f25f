package dev.himada.observe;

import dev.himada.dispatch.Candidate;
import dev.himada.thermal.Pressure;

/**
 * Why a bucket's choice is being made again.
 *
 * @param kind the word that starts the logged reason
 * @param detail what goes between its brackets
 */
public record Cause(String kind, String detail) {
    public static Cause startup(String detail) {
        return new Cause("startup", detail);
    }

    public static Cause online(String detail) {
        return new Cause("online", detail);
    }

    public static Cause heat(boolean hot, Pressure pressure) {
        return new Cause(hot ? "thermal" : "cooled", pressure.describe());
    }

    public static Cause quarantine(Candidate<?> candidate) {
        return new Cause("quarantine", candidate.name() + ": " + candidate.reason());
    }

    String reason() {
        return kind + "(" + detail + ")";
    }
}
