package dev.himada.spark;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.Row;

/** Compares two cosine joins of {@link Frames#random} rows, as rows that start with the two ids. */
final class Agreement {
    private static final double NEAR_TIE = 1e-6;

    private Agreement() {}

    /** Fails unless the neighbours are the same, near-ties aside. Returns how many queries differ by a near-tie. */
    static int check(List<Row> actual, List<Row> expected, int length) {
        assertThat(actual.size()).isEqualTo(expected.size()).isPositive();
        Map<Long, Set<Long>> found = byQuery(actual);
        Map<Long, Set<Long>> wanted = byQuery(expected);
        assertThat(found.keySet()).isEqualTo(wanted.keySet());
        int nearTies = 0;
        for (long query : wanted.keySet()) {
            if (!found.get(query).equals(wanted.get(query))) {
                assertThat(cosines(query, found.get(query), length))
                        .as("the cosines of query %d", query)
                        .containsExactly(cosines(query, wanted.get(query), length), within(NEAR_TIE));
                nearTies++;
            }
        }
        return nearTies;
    }

    private static Map<Long, Set<Long>> byQuery(List<Row> rows) {
        return rows.stream().collect(groupingBy(row -> row.getLong(0), mapping(row -> row.getLong(1), toSet())));
    }

    private static double[] cosines(long query, Set<Long> ids, int length) {
        float[] a = Frames.vector(query, length);
        return ids.stream()
                .map(id -> Frames.vector(id, length))
                .mapToDouble(b -> dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b)))
                .sorted()
                .toArray();
    }

    static double dot(float[] a, float[] b) {
        double sum = 0;
        for (int i = 0; i < a.length; i++) {
            sum += (double) a[i] * b[i];
        }
        return sum;
    }
}
