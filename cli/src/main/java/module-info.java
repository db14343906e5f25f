/** The {@code himada} command. */
module dev.himada.cli {
    requires dev.himada;
    requires info.picocli;
    requires java.management;
    requires static org.jspecify;

    opens dev.himada.cli to
            info.picocli;
    opens dev.himada.cli.demo to
            info.picocli;
    opens dev.himada.cli.run to
            info.picocli;
}
