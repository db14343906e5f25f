package dev.himada.engine;

import dev.himada.race.Contender;
import dev.himada.thermal.Pressure;

/**
 * Why a bucket's choice is being made again.
 *
 * @param kind the word that starts the logged reason
 * @param detail what goes between its brackets
 */
record Cause(String kind, String detail) {
    static Cause startup(String detail) {
        return new Cause("startup", detail);
    }

    static Cause online(String detail) {
        return new Cause("online", detail);
    }

    static Cause heat(boolean hot, Pressure pressure) {
        return new Cause(hot ? "thermal" : "cooled", pressure.describe());
    }

    static Cause quarantine(Contender<?> contender) {
        return new Cause("quarantine", contender.name() + ": " + contender.quarantine());
    }

    String reason() {
        return kind + "(" + detail + ")";
    }
}
