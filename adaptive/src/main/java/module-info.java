/** The engine that gives each call the fastest correct kernel. Start at {@link dev.himada.AdaptiveEngine}. */
module dev.himada {
    requires transitive dev.himada.api;
    requires static jdk.management;

    exports dev.himada;

    uses dev.himada.spi.Backend;
}
