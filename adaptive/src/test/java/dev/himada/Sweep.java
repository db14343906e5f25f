package dev.himada;

/**
 * Some tests go deeper under {@code -Dconformance.sweep} than {@code mvn verify} has time for. They carry the {@link #TAG},
 * by which CI runs them again: {@code mvn -pl adaptive -am test -Dconformance.sweep -Dgroups=sweep}.
 */
public final class Sweep {
    public static final String TAG = "sweep";
    public static final boolean ON = Boolean.getBoolean("conformance.sweep");

    private Sweep() {}
}
