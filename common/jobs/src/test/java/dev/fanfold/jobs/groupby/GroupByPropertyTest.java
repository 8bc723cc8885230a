package dev.fanfold.jobs.groupby;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.runtime.local.LocalJob;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Compares the job with a sorted map of every row, at random split sizes and with numbers of every size. */
class GroupByPropertyTest {
    private static final String[] KEYS = {"", "a", "a\0", "a\0b", "a\1", "a\2", "ab", "é", "a key of over sixteen bytes"
    };
    private static final List<String> MEASURES =
            List.of("count", "sum=x", "sum=y", "min=x", "max=x", "max=y", "mean=y", "distinct=b", "distinct=x");

    private record Line(String a, String b, BigDecimal x, BigDecimal y) {
        Object get(char column) {
            return column == 'b' ? b : column == 'x' ? x : y;
        }
    }

    @Test
    void givesTheSequentialResult() throws Exception {
        for (int seed = 0; seed < 60 * Integer.getInteger("fanfold.fuzz", 1); seed++) {
            Random random = new Random(seed);
            List<String> by = List.of("a", "b").subList(0, random.nextInt(3));
            List<String> measures = new ArrayList<>(MEASURES);
            Collections.shuffle(measures, random);
            measures = new ArrayList<>(measures.subList(0, 1 + random.nextInt(measures.size())));
            measures.sort(Comparator.comparing(MEASURES::indexOf));
            int top = random.nextInt(3) == 0 ? 1 + random.nextInt(12) : 0;
            List<Line> rows = rows(random);
            String input = rows.stream()
                    .map(row -> "r," + row.a + "," + row.b + "," + Objects.toString(row.x, "") + ","
                            + Objects.toString(row.y, ""))
                    .collect(Collectors.joining("\n", "id,a,b,x,y\n", "\n"));
            LocalJob job = GroupByTest.groupBy(String.join(" ", measures)
                    + (by.isEmpty() ? "" : " by=" + String.join(",", by))
                    + (top > 0 ? " top=" + top : ""));

            List<String> lines = job.text(input)
                    .splitSize(input.length() / (1 + random.nextInt(8)))
                    .reducers(1 + random.nextInt(4))
                    .run()
                    .lines();

            assertThat(lines.subList(1, lines.size()))
                    .as("seed %d", seed)
                    .isEqualTo(expected(rows, by.size(), measures, top));
        }
    }

    private static List<Line> rows(Random random) {
        int bits = List.of(4, 40, 59, 59, 100).get(random.nextInt(5));
        int scales = List.of(1, 3, 9, 25, 80).get(random.nextInt(5));
        return Stream.generate(() -> new Line(
                        KEYS[random.nextInt(KEYS.length)],
                        KEYS[random.nextInt(KEYS.length)],
                        number(random, bits, scales),
                        number(random, 59, 2)))
                .limit(1 + random.nextInt(1 << (1 + random.nextInt(11))))
                .toList();
    }

    private static BigDecimal number(Random random, int bits, int scales) {
        BigDecimal magnitude = new BigDecimal(new BigInteger(bits, random), random.nextInt(scales) - scales / 4);
        return random.nextInt(5) == 0 ? null : random.nextInt(3) == 0 ? magnitude.negate() : magnitude;
    }

    private static List<String> expected(List<Line> rows, int keyColumns, List<String> measures, int top) {
        Map<String[], List<Line>> groups = new TreeMap<>(Arrays::compare);
        for (Line row : rows) {
            String[] key = Arrays.copyOf(new String[] {row.a, row.b}, keyColumns);
            groups.computeIfAbsent(key, absent -> new ArrayList<>()).add(row);
        }
        Stream<String[]> keys = groups.keySet().stream();
        if (top > 0) {
            keys = keys.sorted(Comparator.comparing(
                            key -> figure(measures.get(0), groups.get(key)),
                            Comparator.nullsLast(Comparator.<BigDecimal>reverseOrder())))
                    .limit(top);
        }
        return keys.map(key -> Stream.concat(
                                Arrays.stream(key),
                                measures.stream()
                                        .map(measure -> figure(measure, groups.get(key)))
                                        .map(value -> value == null
                                                ? ""
                                                : value.stripTrailingZeros().toPlainString()))
                        .collect(Collectors.joining(",")))
                .toList();
    }

    private static BigDecimal figure(String measure, List<Line> rows) {
        if (measure.equals("count")) {
            return BigDecimal.valueOf(rows.size());
        }
        List<Object> values = rows.stream()
                .map(row -> row.get(measure.charAt(measure.length() - 1)))
                .filter(value -> value != null && !value.equals(""))
                .toList();
        if (measure.startsWith("distinct")) {
            return BigDecimal.valueOf(values.stream().distinct().count());
        }
        BigDecimal folded = values.stream()
                .map(BigDecimal.class::cast)
                .reduce(
                        measure.startsWith("min")
                                ? BigDecimal::min
                                : measure.startsWith("max") ? BigDecimal::max : BigDecimal::add)
                .orElse(null);
        if (folded == null || !measure.startsWith("mean")) {
            return folded;
        }
        int decimals = Math.max(0, folded.stripTrailingZeros().scale()) + 12;
        return folded.divide(BigDecimal.valueOf(values.size()), decimals, RoundingMode.HALF_EVEN);
    }
}
