package dev.himada.cli.shell;

import java.util.ResourceBundle;
import picocli.CommandLine.IVersionProvider;

/** What {@code --version} prints. */
public final class Version implements IVersionProvider {
    Version() {}

    @Override
    public String[] getVersion() {
        return new String[] {
            "himada " + ResourceBundle.getBundle("dev.himada.cli.build").getString("version")
        };
    }
}
