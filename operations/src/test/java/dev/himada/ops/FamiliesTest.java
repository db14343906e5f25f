package dev.himada.ops;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.himada.internal.Family;
import dev.himada.internal.Shape;
import java.util.List;
import org.junit.jupiter.api.Test;

class FamiliesTest {
    @Test
    void everyFamilyIsFoundByItsName() {
        assertThat(Families.all())
                .containsAll(Families.core())
                .allMatch(family -> Families.named(family.name()) == family);
        assertThat(Families.named("dot.f64")).isSameAs(FamiliesF64.DOT);
    }

    @Test
    void eachF32FamilyComesBeforeItsTwin() {
        List<String> names = Families.all().stream().map(Family::name).toList();
        assertThat(names).doesNotHaveDuplicates().contains("score-dot-i8.f32", "memchr.u8", "dot.i8");
        assertThat(names)
                // The families on narrow numbers have no twin.
                .filteredOn(name -> name.endsWith(".f32")
                        && !name.matches(
                                "((score|matmul|prefilter)-(b?f16|[uq][48](-0)?|int[48]|binary)|hamming)\\.f32"))
                .allMatch(name -> names.indexOf(name) < names.indexOf(name.replace(".f32", ".f64")));
    }

    @Test
    void anUnknownNameGetsTheNearestOnes() {
        assertThatThrownBy(() -> Families.named("dott.f32"))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContainingAll("\"dott.f32\"", "dot.f32")
                .hasMessageNotContaining("matmul");
    }

    @Test
    void costsCountEveryOperand() {
        assertThat(FamiliesF32.DOT.bytes(Shape.vector(10))).isEqualTo(80);
        assertThat(FamiliesF64.MATMUL.bytes(new Shape(2, 3, 5))).isEqualTo(8 * (6 + 15 + 10));
        assertThat(FamiliesF64.MATMUL.flops(new Shape(2, 3, 5))).isEqualTo(60);
    }
}
