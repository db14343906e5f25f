package dev.himada.springai;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class EmbeddingReaderTest {
    @Test
    void everyNumberIsRoundedAsTheJdkRoundsIt() throws IOException {
        List<String> numbers = new ArrayList<>(List.of("-0.0", "3", "1e-50", "1.5E3", "16777217.0", "\"NaN\""));
        Random random = new Random(23);
        for (int i = 0; i < 10_000; i++) {
            float value = (float) Math.scalb(random.nextGaussian(), random.nextInt(-12, 30));
            BigDecimal halfway = new BigDecimal(value + Math.ulp(value) / 2.0);
            numbers.add(Float.toString(value));
            numbers.add(halfway.round(new MathContext(random.nextInt(13, 18))).toPlainString());
        }
        float[] expected = new float[numbers.size()];
        for (int i = 0; i < expected.length; i++) {
            expected[i] = Float.parseFloat(numbers.get(i).replace("\"", ""));
        }
        assertThat(new JsonMapper()
                        .registerModule(new SimpleModule().addDeserializer(float[].class, new EmbeddingReader()))
                        .readValue(numbers.toString(), float[].class))
                .isEqualTo(expected);
    }
}
