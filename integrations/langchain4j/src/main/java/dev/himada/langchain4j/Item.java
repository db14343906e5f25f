package dev.himada.langchain4j;

import dev.langchain4j.data.segment.TextSegment;
import dev.langchain4j.store.embedding.filter.Filter;
import org.jspecify.annotations.Nullable;

/** What the store keeps beside an embedding. It is compared by identity, because an id may be added more than once. */
final class Item<T> {
    /** LangChain4j divides a dot product by at least 1e-8, so the size of a vector decides whether it scores its cosine. */
    enum Norm {
        USUAL,
        /** The vector's score may lie anywhere from its cosine to 0. */
        TINY,
        /** The vector has no cosine, but scores as if that were 0. */
        ZERO;

        private static final double LEAST_SQUARES = 1e-8;

        static Norm of(float[] vector) {
            double squares = 0;
            for (int i = 0; i < vector.length && squares < LEAST_SQUARES; i++) {
                squares += (double) vector[i] * vector[i];
            }
            return squares == 0 ? ZERO : squares < LEAST_SQUARES ? TINY : USUAL;
        }
    }

    final String id;
    final @Nullable T embedded;
    final Norm norm;

    Item(String id, @Nullable T embedded, Norm norm) {
        this.id = id;
        this.embedded = embedded;
        this.norm = norm;
    }

    boolean matches(@Nullable Filter filter) {
        return filter == null || (embedded instanceof TextSegment segment && filter.test(segment.metadata()));
    }
}
