package dev.himada.thermal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class ThermometerTest {
    @Test
    @Timeout(30)
    void aHangingSensorIsUnknownAndItsThreadEndsOnClose() {
        AtomicReference<Thread> reader = new AtomicReference<>();
        try (Thermometer thermometer = new Thermometer(() -> {
            reader.set(Thread.currentThread());
            while (!Thread.currentThread().isInterrupted()) {
                LockSupport.park();
            }
            return Sensor.Reading.of(99);
        })) {
            while (!thermometer.read().detail().contains("does not answer")) {
                assertThat(thermometer.read().level()).isEmpty();
                LockSupport.parkNanos(20_000_000);
            }
        }
        assertThat(reader.get().isAlive()).isFalse();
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
