/** Turns sensor readings into thermal pressure. */
@SuppressWarnings("module") // The friends are built after this module.
module dev.himada.thermal {
    requires static transitive org.jspecify;
    requires com.github.oshi;
    requires org.slf4j;

    exports dev.himada.thermal to
            dev.himada,
            dev.himada.cli;
}
