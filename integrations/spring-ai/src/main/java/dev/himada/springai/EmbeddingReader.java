package dev.himada.springai;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.DoubleStream;

/** Reads an array of floats, which is nearly all of a saved store, with a short cut for plain decimals such as -0.0123. */
final class EmbeddingReader extends JsonDeserializer<float[]> {
    /** A double holds any number of this many digits exactly. */
    private static final int MAX_DIGITS = 15;

    private static final double[] TENS =
            DoubleStream.iterate(1, power -> 10 * power).limit(MAX_DIGITS).toArray();

    @Override
    public float[] deserialize(JsonParser json, DeserializationContext context) throws IOException {
        if (!json.isExpectedStartArrayToken()) {
            return context.readValue(json, float[].class);
        }
        float[] vector = new float[512];
        int length = 0;
        for (JsonToken token = json.nextToken(); token != JsonToken.END_ARRAY; token = json.nextToken()) {
            float element = token == JsonToken.VALUE_NUMBER_FLOAT
                    ? plain(json.getTextCharacters(), json.getTextOffset(), json.getTextLength())
                    : Float.NaN;
            if (Float.isNaN(element)) {
                element = token != null && token.isNumeric()
                        ? json.getFloatValue()
                        : context.readValue(json, float.class);
            }
            if (length == vector.length) {
                vector = Arrays.copyOf(vector, 2 * length);
            }
            vector[length++] = element;
        }
        return Arrays.copyOf(vector, length);
    }

    /**
     * Returns the float nearest to a JSON number with a fraction, or NaN if it takes a full parser. One division of exact operands
     * gives the nearest double, and rounding that again is right unless it lies halfway between two floats.
     */
    static float plain(char[] text, int offset, int length) {
        int end = offset + length;
        int start = text[offset] == '-' ? offset + 1 : offset;
        if (end - start > MAX_DIGITS + 1) {
            return Float.NaN;
        }
        long digits = 0;
        int places = 0;
        for (int i = start; i < end; i++) {
            if (text[i] == '.') {
                places = end - 1 - i;
            } else if (text[i] > '9') {
                return Float.NaN;
            } else {
                digits = 10 * digits + (text[i] - '0');
            }
        }
        double value = digits / TENS[places];
        boolean halfway = (Double.doubleToRawLongBits(value) & 0x1FFF_FFFF) == 0x1000_0000;
        return halfway ? Float.NaN : (float) (start > offset ? -value : value);
    }
}
