package dev.fanfold.table.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanfold.api.BadInputException;
import dev.fanfold.table.value.Column;
import dev.fanfold.table.value.Field;
import dev.fanfold.table.value.Type;
import dev.fanfold.table.value.Type.Kind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.parquet.format.RowGroup;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Splits, skipping and what is fetched, on a file of many row groups whose pages end inside batches. */
class ParquetRowsTest {
    private static final int ROWS = 20_000;
    private static final Map<List<String>, List<String>> EXPECTED = new LinkedHashMap<>();
    private static byte[] bytes;

    private final MemoryFile source = new MemoryFile(bytes);

    @BeforeAll
    static void write() throws IOException {
        Random random = new Random(1);
        for (int row = 0; row < ROWS; row++) {
            boolean present = random.nextInt(5) > 0;
            String x = random.nextBoolean() && present ? "" + random.nextInt(9) : null;
            String list = "[" + "1,null,".repeat(random.nextInt(3)) + row + "]";
            expect("" + row, "id");
            expect(random.nextInt(9) == 0 ? null : "é".repeat(random.nextInt(70)) + random.nextLong(), "text");
            expect(present ? "{\"x\":" + x + ",\"list\":" + list + "}" : null, "s");
            expect(x, "s", "x");
            expect(present ? list : null, "s", "list");
        }
        Type list = Type.nested(Kind.LIST, List.of(Field.optional("element", Type.LONG)));
        Type struct = Type.nested(Kind.STRUCT, List.of(Field.optional("x", Type.LONG), Field.optional("list", list)));
        List<Field> fields = List.of(
                new Field("id", Type.LONG, true), Field.optional("text", Type.STRING), Field.optional("s", struct));
        bytes = MemoryFile.of(fields, List.copyOf(EXPECTED.values())).copy("", 250_000, 1).bytes;
    }

    private static void expect(String value, String... path) {
        EXPECTED.computeIfAbsent(List.of(path), key -> new ArrayList<>()).add(value);
    }

    @Test
    void splitsOfAnySizeGiveEachRowOnce() throws IOException {
        ParquetFile file = ParquetFile.open(source);
        assertThat(source.footer().row_groups).hasSizeGreaterThan(3);

        for (int size : new int[] {997, 200_000, bytes.length}) {
            List<String> ids = new ArrayList<>();
            for (long from = 0, position = size; from < bytes.length; position += size) {
                long to = file.boundary(position);
                ids.addAll(MemoryFile.texts(file.rows(source, from, to), List.of("id")));
                from = to;
            }
            assertThat(ids).isEqualTo(EXPECTED.get(List.of("id")));
        }
    }

    @Test
    void findsTheRowGroupOfAPosition() throws IOException {
        ParquetFile file = ParquetFile.open(source);
        List<RowGroup> groups = source.footer().row_groups;
        long second = groups.get(1).file_offset;

        assertThat(List.of(
                        file.groupAt(0), file.groupAt(second - 1), file.groupAt(second), file.groupAt(Long.MAX_VALUE)))
                .containsExactly(4L, 4L, second, groups.get(groups.size() - 1).file_offset);
    }

    @Test
    void anyPathCanBeReadInJustSomeBatches() throws IOException {
        Random random = new Random(2);
        Column column = new Column();
        for (int rarity = 1; rarity <= 4; rarity++) {
            ParquetRows rows = source.rows();
            for (int count; (count = rows.next()) > 0; ) {
                int first = (int) rows.firstRow();
                for (List<String> path : EXPECTED.keySet()) {
                    if (random.nextInt(rarity) == 0) {
                        rows.read(path, column);
                        assertThat(MemoryFile.texts(column))
                                .isEqualTo(EXPECTED.get(path).subList(first, first + count));
                    }
                }
            }
        }
    }

    @Test
    void fetchesOnlyTheWantedLeafWithOneRequestForEachRowGroup() throws IOException {
        List<RowGroup> groups = source.footer().row_groups;
        ParquetRows rows = source.rows();
        source.bytesRead = 0;
        source.requests = 0;

        MemoryFile.texts(rows, List.of("s", "x"));

        assertThat(source.requests).isEqualTo(groups.size());
        assertThat(source.bytesRead)
                .isEqualTo(groups.stream()
                        .mapToLong(group -> group.columns.get(2).meta_data.total_compressed_size)
                        .sum());
    }

    @Test
    void aNestedValueIsNoLongerThanARecordMayBe() {
        source.maxRecordBytes = 20;

        assertThatThrownBy(() -> source.texts("s"))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("column 's'", "20 bytes", "--max-record-size");
    }
}
