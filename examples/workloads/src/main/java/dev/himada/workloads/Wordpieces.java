package dev.himada.workloads;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.tribuo.util.tokens.impl.wordpiece.Wordpiece;
import org.tribuo.util.tokens.impl.wordpiece.WordpieceBasicTokenizer;
import org.tribuo.util.tokens.impl.wordpiece.WordpieceTokenizer;

/** Turns text into the token ids of {@link MiniLm}. */
public final class Wordpieces {
    private static final int MOST_TOKENS = 256;

    private final Map<String, Integer> ids = new HashMap<>();
    private final WordpieceTokenizer tokenizer;

    public Wordpieces() throws IOException {
        try (InputStream in = Wordpieces.class.getResourceAsStream("/all-minilm-l6-v2-tokenizer.json")) {
            new ObjectMapper()
                    .readTree(in)
                    .at("/model/vocab")
                    .properties()
                    .forEach(entry -> ids.put(entry.getKey(), entry.getValue().asInt()));
        }
        tokenizer = new WordpieceTokenizer(
                new Wordpiece(ids.keySet()), new WordpieceBasicTokenizer(), true, true, Set.of());
    }

    public int[] of(String text) {
        Stream<String> pieces = tokenizer.split(text).stream().limit(MOST_TOKENS - 2);
        return Stream.concat(Stream.concat(Stream.of("[CLS]"), pieces), Stream.of("[SEP]"))
                .mapToInt(piece -> Objects.requireNonNull(ids.get(piece), piece))
                .toArray();
    }
}
