package dev.himada.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class ExamplesTest {
    private static String printedBy(Executable example) throws Throwable {
        PrintStream original = System.out;
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        System.setOut(new PrintStream(printed, true, StandardCharsets.UTF_8));
        try {
            example.execute();
        } finally {
            System.setOut(original);
        }
        return printed.toString(StandardCharsets.UTF_8);
    }

    @Test
    void theSearchFindsTheRowThatTheQueryCameFrom() throws Throwable {
        assertThat(printedBy(NearestNeighbours::main)).startsWith("row 12345").hasLineCount(5);
    }

    @Test
    void theNetworkClassifiesEveryPoint() throws Throwable {
        assertThat(printedBy(TwoLayerNetwork::main)).startsWith("1000 of 1000");
    }

    @Test
    void theFirstExampleIsRight() throws Throwable {
        assertThat(printedBy(Manual::main)).isEqualToIgnoringNewLines("32.0");
    }

    @Test
    void theServiceAnswersEveryQuery() throws Throwable {
        assertThat(printedBy(TracedService::main)).startsWith("10000 queries answered");
    }

    @Test
    void theOwnFamilyCountsBits() throws Throwable {
        assertThat(printedBy(OwnKernels::main)).containsPattern("^5120 bits, counted by .*(stream|bitset)");
    }
}
