package dev.himada.springai;

import java.util.HashMap;
import java.util.Map;
import org.springframework.ai.document.Document;
import org.springframework.ai.document.DocumentMetadata;

/** What the store keeps of a document, beside its embedding. */
record Content(String id, String text, Map<String, Object> metadata) {
    Content {
        metadata = Map.copyOf(metadata);
    }

    Document toDocument(double score) {
        Map<String, Object> scored = new HashMap<>(metadata);
        scored.put(DocumentMetadata.DISTANCE.value(), 1 - score);
        return Document.builder()
                .id(id)
                .text(text)
                .metadata(scored)
                .score(score)
                .build();
    }
}
