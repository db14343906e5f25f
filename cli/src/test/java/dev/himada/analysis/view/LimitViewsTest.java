package dev.himada.analysis.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.analysis.query.Roofline;
import dev.himada.trace.CallEvent;
import dev.himada.trace.LaunchEvent;
import dev.himada.trace.TransferEvent;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LimitViewsTest extends Views {
    private void kernels() {
        Roofline roofline = new Roofline(
                new Roofline.Ceiling(100, 400),
                new Roofline.Ceiling(50, 200),
                List.of(
                        new Roofline.BandwidthLevel(16_384, new Roofline.Ceiling(200, 200)),
                        new Roofline.BandwidthLevel(1 << 20, new Roofline.Ceiling(20, 40))));
        query.roofline = () -> Optional.of(roofline);
        size(plant.call("matmul.f32", 0, 4000), 320_000_000, 4_000_000);
        size(plant.call("add.f32", 5000, 1200), 1_000_000, 12_000_000).variant = "native-avx2-mt";
        size(plant.call("dot.f32", 7000, 1), 64, 256);
    }

    private static CallEvent size(CallEvent call, long flops, long bytes) {
        call.flops = flops;
        call.bytes = bytes;
        return call;
    }

    @Test
    void eachKernelIsHeldToItsOwnCeiling() throws IOException {
        kernels();
        assertThat(rows(View.ROOFLINE, "kernels"))
                .startsWith(
                        "matmul.f32 | native-avx2 | 4096 | 4000 | 80 | 80 | 100 | 0.8",
                        "add.f32 | native-avx2-mt | 4096 | 1200 | 0.08 | 0.83 | 3.33 | 0.25");
        assertThat(rows(View.BOUND, "kernels"))
                .map(row -> row.split(" \\| ")[4])
                .containsExactly("compute", "memory", "latency");
    }

    @Test
    void bandwidthCoversKernelsAndTransfers() throws IOException {
        kernels();
        TransferEvent upload = plant.onDevice(new TransferEvent(), "add.f32", 0, 100);
        upload.toDevice = true;
        upload.bytes = 5_000_000;
        assertThat(rows(View.BANDWIDTH, "kernels").getFirst())
                .isEqualTo("add.f32 | native-avx2-mt | 4096 | 12000000 | 1200 | 10 | 0.25");
        assertThat(rows(View.BANDWIDTH, "transfers")).containsExactly("upload | 1 | 5000000 | 100 | 50");
    }

    @ParameterizedTest
    @CsvSource({
        "5000, 32, 1024, 1 | threads",
        "5000, 100, 1024, 0.25 | registers",
        "5000, 32, 50000, 0.5 | shared memory",
        "100, 32, 1024, 0.13 | grid size"
    })
    void occupancyNamesTheScarcestResource(long groups, int registers, int shared, String expected) throws IOException {
        LaunchEvent launch = plant.onDevice(new LaunchEvent(), "matmul.f32", 0, 50);
        launch.groups = groups;
        launch.threads = 256;
        launch.registers = registers;
        launch.localBytes = shared;
        launch.units = 100;
        launch.unitThreads = 2048;
        launch.unitGroups = 32;
        launch.unitRegisters = 65_536;
        launch.unitLocalBytes = 228 << 10;
        assertThat(rows(View.OCCUPANCY, "launches")).singleElement().asString().endsWith(expected);
    }
}
