/** The {@code himada} command. */
module dev.himada.cli {
    requires dev.himada;
    requires dev.himada.operations;
    requires dev.himada.thermal;
    requires dev.himada.tools;
    requires com.fasterxml.jackson.databind;
    requires org.apache.commons.csv;
    requires info.picocli;
    requires java.management;
    requires jdk.jfr;
    requires static org.jspecify;

    opens dev.himada.cli to
            info.picocli;
    opens dev.himada.cli.demo to
            info.picocli;
    opens dev.himada.cli.log to
            info.picocli;
    opens dev.himada.cli.report to
            info.picocli;
    opens dev.himada.cli.status to
            info.picocli;
    opens dev.himada.cli.trace to
            info.picocli;
    opens dev.himada.cli.shell to
            info.picocli;
    opens dev.himada.cli.tuning to
            info.picocli;
    opens dev.himada.cli.run to
            info.picocli;
}
