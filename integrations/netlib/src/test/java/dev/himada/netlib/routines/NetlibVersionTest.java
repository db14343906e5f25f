package dev.himada.netlib.routines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ludovic.netlib.blas.BLAS;
import org.junit.jupiter.api.Test;

/** The samples run on older releases of netlib. */
class NetlibVersionTest {
    @Test
    void onlyAMissingRoutineShutsAVersionOut() {
        assertThat(NetlibVersion.isComplete(RoutedBlas.class)).isTrue();
        assertThat(NetlibVersion.isComplete(BLAS.class)).isFalse();
    }
}
