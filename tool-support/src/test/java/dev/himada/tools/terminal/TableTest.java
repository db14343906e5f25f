package dev.himada.tools.terminal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import org.junit.jupiter.api.Test;

class TableTest {
    @Test
    void oneLongNameDoesNotWidenTheTable() {
        Table table = new Table().text("span").numbers("calls");
        table.row(List.of("start" + "x".repeat(5000) + "end", "1"));
        table.row(List.of("short", "2"));
        StringWriter out = new StringWriter();
        table.print(new PrintWriter(out));
        assertThat(out.toString()).contains("startx", "x...x", "xend ");
        assertThat(out.toString().lines()).hasSize(3).allMatch(line -> line.length() < 120);
    }
}
