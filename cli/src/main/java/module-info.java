// The himada command. The module is open, because picocli sets the private fields of its commands.
open module dev.himada.cli {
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
}
