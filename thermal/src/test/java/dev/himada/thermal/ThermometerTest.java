package dev.himada.thermal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class ThermometerTest {
    @Test
    @Timeout(30)
    void aHangingSensorIsUnknownAndItsThreadEndsOnClose() {
        CompletableFuture<Thread> reader = new CompletableFuture<>();
        Sensor hanging = () -> {
            reader.complete(Thread.currentThread());
            while (!Thread.currentThread().isInterrupted()) {
                LockSupport.park();
            }
            return Sensor.Reading.of(99);
        };
        AtomicLong nanos = new AtomicLong();
        try (Thermometer thermometer = new Thermometer(hanging, nanos::get)) {
            assertThat(thermometer.read().level()).isEmpty();
            reader.join();
            nanos.set(1_900_000_000);
            assertThat(thermometer.read().detail()).contains("has not answered yet");
            nanos.set(2_100_000_000);
            assertThat(thermometer.read().detail()).contains("does not answer");
        }
        assertThat(reader.join().isAlive()).isFalse();
    }

    @Test
    @Timeout(30)
    void aSensorThatThrowsIsUnknownUntilItRecovers() {
        AtomicBoolean broken = new AtomicBoolean(true);
        try (Thermometer thermometer = new Thermometer(() -> {
            if (broken.get()) {
                throw new NoClassDefFoundError("jna");
            }
            return Sensor.Reading.of(85);
        })) {
            while (!thermometer.read().detail().contains("jna")) {}
            broken.set(false);
            while (thermometer.read().level().isEmpty()) {}
            assertThat(thermometer.read().level()).hasValue(50);
        }
    }
}
