package dev.fanfold.table.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.api.BadInputException;
import dev.fanfold.table.value.Field;
import dev.fanfold.table.value.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.Random;
import java.util.StringJoiner;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** DuckDB writes seeded random tables for the reader, and reads what the writer makes of them. */
class DuckDbTest {
    private static final int ROWS = 1_500;

    /** Each is a type and a value of it, in which {@code #} is a random number of 64 bits. */
    private static final List<String> COLUMNS = List.of(
            "BOOLEAN = # % 2 = 0",
            "TINYINT = # % 256 - 128",
            "SMALLINT = # % 65536 - 32768",
            "INTEGER = # % 4294967296 - 2147483648",
            "BIGINT = # - 9223372036854775808",
            "BIGINT = i // 100",
            "UTINYINT = # % 256",
            "USMALLINT = # % 65536",
            "UINTEGER = # % 4294967296",
            "UBIGINT = #",
            "FLOAT = (# % 100000 - 50000) / 7",
            "DOUBLE = # / 3e9 - 1e9",
            "DOUBLE = ['NaN', 'Infinity', '-Infinity', '-0.0', '1e300', '5e-324'][(# % 6)::INT + 1]",
            "DECIMAL(4,1) = (# % 19999 - 9999)::INT * 0.1",
            "DECIMAL(18,3) = (# % 100000000000000 - 50000000000000)::BIGINT * 0.001",
            "DECIMAL(38,10) = (# - 9223372036854775808)::VARCHAR || '.' || (# % 1000000000)::VARCHAR",
            "DATE = DATE '1970-01-01' + (# % 700000 - 300000)::INT",
            "TIME = make_timestamp((# % 86400000000)::BIGINT)",
            "TIMESTAMP = make_timestamp((# % 40000000000000000 - 20000000000000000)::BIGINT)",
            "TIMESTAMP_MS = make_timestamp((# % 4000000000000 * 1000)::BIGINT)",
            "TIMESTAMP_NS = make_timestamp_ns((# // 2 - 4611686018427387904)::BIGINT)",
            "TIMESTAMPTZ = make_timestamp((# % 4000000000000000)::BIGINT)::VARCHAR || '+00'",
            "VARCHAR = ['', 'a', 'é\"\\', '😀 and more', chr(10)][(# % 5)::INT + 1]",
            "VARCHAR = repeat('ü', (# % 100)::INT) || #",
            "BLOB = unhex(md5(#::VARCHAR))",
            "UUID = md5(#::VARCHAR)",
            "INTEGER[] = list_transform(range((# % 4)::INT), lambda x: nullif(x, 1))",
            "VARCHAR[][] = [[], NULL, [#::VARCHAR, NULL, '\"']][1:(# % 4)::INT]",
            "STRUCT(a BIGINT, b STRUCT(c DATE, d DOUBLE[])) = {a: nullif(# % 3, 0),"
                    + " b: if(# % 4 = 0, NULL, {c: DATE '2027-01-02', d: [# / 7, NULL][1:(# % 3)::INT]})}",
            "MAP(INTEGER, STRUCT(u UUID, t BOOLEAN)) = map_from_entries(list_transform(range((# % 3)::INT),"
                    + " lambda x: (x, if(# % 5 = x, NULL, {u: md5(#::VARCHAR)::UUID, t: x = 0}))))");

    @TempDir
    static Path directory;

    private static Connection duck;
    private static int files;

    @BeforeAll
    static void makeTable() throws SQLException {
        Properties settings = new Properties();
        settings.setProperty("autoinstall_known_extensions", "false");
        duck = DriverManager.getConnection("jdbc:duckdb:", settings);
        StringJoiner select = new StringJoiner(", ");
        for (int c = 0; c < COLUMNS.size(); c++) {
            String value = COLUMNS.get(c).split(" = ", 2)[1].replace("#", "hash(i * 1000 + " + c + ")::HUGEINT");
            String nulls = "i > 1100 AND hash(i, " + c + ") % 5 = 0";
            select.add("if(" + nulls + ", NULL, (" + value + ")::" + typeOf(c) + ") AS c" + c);
        }
        query("CREATE TABLE t AS SELECT i, " + select + " FROM range(" + ROWS + ") r(i)");
    }

    @AfterAll
    static void close() throws SQLException {
        duck.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "COMPRESSION snappy",
                "COMPRESSION zstd, PARQUET_VERSION v2",
                "COMPRESSION gzip, DICTIONARY_SIZE_LIMIT 0",
                "COMPRESSION lz4_raw, PARQUET_VERSION v2, DICTIONARY_SIZE_LIMIT 0",
                "COMPRESSION uncompressed, DICTIONARY_SIZE_LIMIT 100000"
            })
    void readsEachValueAsItsText(String options) throws Exception {
        MemoryFile file = written("t", options);
        List<Field> strings = file.fields().stream()
                .map(field -> Field.optional(field.name(), Type.STRING))
                .toList();
        StringJoiner casts = new StringJoiner(", ");
        for (int c = 0; c < COLUMNS.size(); c++) {
            boolean nested = !file.fields().get(c + 1).type().children().isEmpty();
            casts.add("c" + c + (nested ? "::JSON::" : "::") + typeOf(c));
        }

        String texts = saved(MemoryFile.of(strings, file.columns()));

        assertSameRows("(SELECT i::BIGINT, " + casts + " FROM " + texts + ")", "t");
    }

    @ParameterizedTest
    @CsvSource({"'', 8000000", "gzip, 400000", "zstd, 100000"})
    void copiesTheSchemaAndTheValues(String compression, long rowGroupBytes) throws Exception {
        MemoryFile file = written("t", "");

        MemoryFile copy = file.copy(compression, rowGroupBytes, 1);

        String name = saved(copy);
        assertThat(query("DESCRIBE FROM " + name)).isEqualTo(query("DESCRIBE FROM " + saved(file)));
        assertSameRows(name, "t");
        assertThat(copy.fields()).isEqualTo(file.fields());
        assertThat(copy.columns()).isEqualTo(file.columns());
        assertThat(file.copy(compression, rowGroupBytes, 2).bytes).isEqualTo(copy.bytes);
    }

    @Test
    void writesTheBoundsThatDuckDbWrites() throws Exception {
        MemoryFile file = written("(SELECT * EXCLUDE (c12, c23) FROM t)", "");
        String bounds = "SELECT path_in_schema, stats_min_value, stats_max_value,"
                + " if(contains(path_in_schema, ','), 0, stats_null_count) FROM parquet_metadata(%s)";

        assertThat(query(bounds.formatted(saved(file.copy("", 1 << 26, 1)))))
                .isEqualTo(query(bounds.formatted(saved(file))));
    }

    @Test
    void readsBrotli() throws Exception {
        String table = "(SELECT c23 FROM t LIMIT 50)";

        assertThat(written(table, "COMPRESSION brotli").texts("c23")).isEqualTo(query(table));
    }

    @Test
    void readsFewRowsAtATimeIfADictionaryHasLargeValues() throws Exception {
        MemoryFile file = written("(SELECT repeat('x', 50000 + i % 2) FROM range(500) r(i))", "");

        assertThat(file.rows().next()).isBetween(50, 100);
    }

    @Test
    void refusesDamageWithACause() throws Exception {
        Random random = new Random(1);
        for (String version : List.of("v1", "v2, DICTIONARY_SIZE_LIMIT 0")) {
            String table = "(FROM t WHERE i BETWEEN 1090 AND 1120)";
            byte[] sound = written(table, "COMPRESSION uncompressed, PARQUET_VERSION " + version).bytes;
            int refused = 0;
            for (int round = 0; round < 150 * Integer.getInteger("fanfold.fuzz", 1); round++) {
                byte[] bytes = sound.clone();
                int at = random.nextInt(bytes.length - 4);
                for (int end = at + 1 + random.nextInt(4); at < end; at++) {
                    bytes[at] = (byte) (random.nextBoolean() ? -1 : random.nextInt());
                }
                try {
                    new MemoryFile(bytes).columns();
                } catch (BadInputException e) {
                    assertThat(e).hasMessageStartingWith("t.parquet: ");
                    refused++;
                }
            }
            assertThat(refused).isGreaterThan(30);
        }
    }

    @Test
    void leavesOutTheBoundsOfNumbersWithNaN() throws Exception {
        String name = saved(MemoryFile.of(Field.optional("x", Type.DOUBLE), "1.0", "NaN", "2.0"));

        assertThat(query("SELECT count(*) FROM " + name + " WHERE x > 5")).containsExactly("1");
    }

    @Test
    void keepsIntervalsJsonAndTheEndsOfTime() throws Exception {
        MemoryFile file = written("""
                (SELECT INTERVAL '14 months 3 days 0.5 seconds' AS v, '{"a": [1, "b"]}'::JSON AS j,
                    {j: j, v: [v], b: '\\x00"\\x5C'::BLOB, m: MAP {[1]: 'x'}, n: 'NaN'::FLOAT} AS s,
                    [DATE 'infinity', DATE '0001-01-01' - 400] AS d, [TIMESTAMP '-infinity', TIMESTAMP 'infinity'] AS e,
                    [TIME '24:00:00'] AS t)""", "");

        assertThat(file.texts("s")).containsExactly("""
                {"j":{"a": [1, "b"]},"v":["P14M3DT0.500S"],"b":"\\\\x00\\\\x22\\\\x5C","m":{"[1]":"x"},"n":"NaN"}""");
        assertSameRows(saved(file.copy("", 1 << 20, 1)), saved(file));
    }

    @Test
    void readsAndWritesATableWithoutRows() throws Exception {
        MemoryFile file = written("(FROM t LIMIT 0)", "");

        String copy = saved(file.copy("", 1 << 20, 1));

        assertThat(file.rows().next()).isZero();
        assertThat(query("FROM " + copy)).isEmpty();
        assertThat(query("DESCRIBE FROM " + copy)).isEqualTo(query("DESCRIBE FROM " + saved(file)));
    }

    @Test
    void goesOnWithPlainValuesWhenADictionaryGrowsTooLarge() throws Exception {
        MemoryFile file = written("(SELECT i, repeat(md5((i // 5)::VARCHAR), 6) AS s FROM range(100000) r(i))", "");

        MemoryFile copy = file.copy("", 1 << 26, 1);

        String name = saved(copy);
        assertThat(query("SELECT encodings FROM parquet_metadata(" + name + ")"))
                .containsExactly("PLAIN, RLE", "PLAIN, RLE, RLE_DICTIONARY");
        assertSameRows(name, saved(file));
        assertThat(copy.texts("s")).isEqualTo(file.texts("s"));
    }

    private static String typeOf(int column) {
        return COLUMNS.get(column).split(" = ", 2)[0];
    }

    private static MemoryFile written(String table, String options) throws SQLException, IOException {
        Path path = directory.resolve(files++ + ".parquet");
        query("COPY " + table + " TO '" + path + "' (FORMAT parquet"
                + (options.isEmpty() ? ")" : ", " + options + ")"));
        return new MemoryFile(Files.readAllBytes(path));
    }

    private static String saved(MemoryFile file) throws IOException {
        return "'" + Files.write(directory.resolve(files++ + ".parquet"), file.bytes) + "'";
    }

    private static void assertSameRows(String one, String other) throws SQLException {
        assertThat(query("(FROM " + one + " EXCEPT ALL FROM " + other + ") LIMIT 3"))
                .isEmpty();
        assertThat(query("SELECT count(*) FROM " + one)).isEqualTo(query("SELECT count(*) FROM " + other));
    }

    private static List<String> query(String sql) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (Statement statement = duck.createStatement()) {
            if (statement.execute(sql)) {
                ResultSet result = statement.getResultSet();
                while (result.next()) {
                    StringJoiner row = new StringJoiner("|");
                    for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                        row.add(result.getString(i));
                    }
                    rows.add(row.toString());
                }
            }
        }
        return rows;
    }
}
