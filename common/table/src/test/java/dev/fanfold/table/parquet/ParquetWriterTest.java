package dev.fanfold.table.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.fanfold.api.BadInputException;
import dev.fanfold.table.value.Column;
import dev.fanfold.table.value.Field;
import dev.fanfold.table.value.Type;
import dev.fanfold.table.value.Type.Kind;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ParquetWriterTest {
    private static final Type STRUCT = Type.nested(
            Kind.STRUCT,
            List.of(
                    Field.optional("n", Type.DOUBLE),
                    Field.optional("😀", Type.STRING),
                    Field.optional("j", Type.JSON)));

    @Test
    void takesNestedJsonAsPeopleWriteIt() throws IOException {
        MemoryFile file = MemoryFile.of(
                Field.optional("c", STRUCT),
                "{}",
                "{ \"j\" : [1,  {\"a\":2}] , \"\\ud83d\\ude00\" : 1.50, \"n\" : 1, \"n\" : 2e1 }",
                "{\"n\":NaN,\"😀\":true,\"j\": \"\\u00e9\" }",
                "{\"n\":-Infinity,\"😀\":\"\\ud83d\\ude00\\n\",\"j\":-1.0e5}",
                "null");

        assertThat(file.texts("c"))
                .containsExactly(
                        "{\"n\":null,\"😀\":null,\"j\":null}",
                        "{\"n\":20.0,\"😀\":\"1.50\",\"j\":[1,  {\"a\":2}]}",
                        "{\"n\":null,\"😀\":\"true\",\"j\":\"\\u00e9\"}",
                        "{\"n\":\"-Infinity\",\"😀\":\"😀\\n\",\"j\":-1.0e5}",
                        null);
    }

    static Stream<Arguments> typesThatDuckDbDoesNotWrite() {
        Type bytes = Type.of(Kind.BINARY);
        return Stream.of(
                Arguments.of(Annotations.on(Type.FLOAT, Annotations.FLOAT16), "-65504.0"),
                Arguments.of(Annotations.on(Type.FLOAT, Annotations.FLOAT16), "0.000000059604645"),
                Arguments.of(Annotations.on(Type.FLOAT, Annotations.FLOAT16), "NaN"),
                Arguments.of(
                        Annotations.on(Type.timestamp(9, false), Annotations.INT96), "1677-09-21T00:12:43.145224192"),
                Arguments.of(Annotations.on(Type.timestamp(6, false), Annotations.INT96), "9999-12-31T23:59:59.999999"),
                Arguments.of(Annotations.on(Type.timestamp(3, true), Annotations.CONVERTED), "2027-01-02T03:04:05Z"),
                Arguments.of(Annotations.on(Type.STRING, Annotations.ENUM), "red"),
                Arguments.of(Annotations.on(Type.STRING, Annotations.INTERVAL), "P4294967295M0DT4294967.295S"),
                Arguments.of(Annotations.on(Type.LONG, Annotations.NULL), null),
                Arguments.of(Annotations.on(bytes, Annotations.BSON), "b"),
                Arguments.of(Annotations.on(bytes, Annotations.GEOMETRY + "OGC:CRS83"), "b"),
                Arguments.of(Annotations.on(bytes, Annotations.GEOGRAPHY + "KARNEY:"), "b"),
                Arguments.of(new Type(Kind.BINARY, 3, 0, false, List.of(), ""), "abc"),
                Arguments.of(new Type(Kind.TIME, 0, 3, true, List.of(), ""), "23:59:59.999Z"),
                Arguments.of(Type.decimal(70, 2), "-" + "9".repeat(68) + ".99"));
    }

    @ParameterizedTest
    @MethodSource
    void typesThatDuckDbDoesNotWrite(Type type, String value) throws IOException {
        Field field = Field.optional("c", type);

        MemoryFile file = MemoryFile.of(field, value, null, value);

        assertThat(file.fields()).containsExactly(field);
        assertThat(file.texts("c")).containsExactly(value, null, value);
    }

    static Stream<Arguments> refusesWhatWouldChange() {
        return Stream.of(
                Arguments.of(Type.LONG, null, "is null"),
                Arguments.of(Type.integer(8, true), "128", "'128' does not fit"),
                Arguments.of(Type.integer(32, false), "4294967296", "does not fit"),
                Arguments.of(Type.decimal(4, 2), "-100.00", "'-100.00' does not fit"),
                Arguments.of(Type.decimal(20, 2), "0.001", "does not fit"),
                Arguments.of(Type.decimal(20, 2), "1e999999999", "does not fit"),
                Arguments.of(Type.of(Kind.UUID), "00", "does not fit"),
                Arguments.of(Annotations.on(Type.FLOAT, Annotations.FLOAT16), "0.1", "does not fit"),
                Arguments.of(Annotations.on(Type.LONG, Annotations.NULL), "1", "only nulls"),
                Arguments.of(STRUCT, "{\"other\":1}", "a field that its type lacks"),
                Arguments.of(STRUCT, "{\"n\":\"x\"}", "does not fit"),
                Arguments.of(STRUCT, "{\"😀\":[]}", "does not fit"),
                Arguments.of(STRUCT, "{\"😀\":\"\\ud83d\"}", "half a surrogate pair"),
                Arguments.of(STRUCT, "[]", "does not fit"),
                Arguments.of(STRUCT, "{\"n\":", "not valid JSON"));
    }

    @ParameterizedTest
    @MethodSource
    void refusesWhatWouldChange(Type type, String value, String cause) {
        assertThatThrownBy(() -> MemoryFile.of(new Field("c", type, true), value))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("'c'", cause);
    }

    @Test
    void refusesAStringThatIsNotUtf8() throws IOException {
        Column column = new Column().reset(Type.STRING, 1);
        column.builder().appendByte(0xE9);
        column.end(0, Column.TEXT);
        List<Field> fields = List.of(Field.optional("c", Type.STRING));

        try (ParquetWriter writer = new ParquetWriter(OutputStream.nullOutputStream(), fields, "", 1 << 20)) {
            writer.write(List.of(column), 0, 1);
            assertThatThrownBy(writer::finish)
                    .isInstanceOf(BadInputException.class)
                    .hasMessageContaining("0xE9");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {5, 60})
    void knowsItsSizeAndBuffersNoMoreThanItMay(int batches) throws IOException {
        Random random = new Random(1);
        List<Field> fields = List.of(Field.optional("few", Type.STRING), Field.optional("many", Type.STRING));
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (ParquetWriter writer = new ParquetWriter(out, fields, "", 1 << 20)) {
            for (int batch = 0; batch < batches; batch++) {
                List<Column> columns = List.of(
                        MemoryFile.column(
                                fields.get(0),
                                random.ints(1000, 0, 50)
                                        .mapToObj(n -> "word " + n)
                                        .toList()),
                        MemoryFile.column(
                                fields.get(1),
                                random.longs(1000)
                                        .mapToObj(n -> "/api/items/" + n)
                                        .toList()));
                writer.write(columns, 0, 1000);
                assertThat(writer.bytes() - out.size()).isLessThan(1 << 20);
            }
            long estimate = writer.bytes();
            writer.finish();

            assertThat(estimate).isCloseTo(out.size(), withinPercentage(10));
        }
    }
}
