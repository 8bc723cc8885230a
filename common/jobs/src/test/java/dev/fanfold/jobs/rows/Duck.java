package dev.fanfold.jobs.rows;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** DuckDB as the oracle: it holds seeded random tables, writes them in every format, and reads what jobs write. */
final class Duck implements AutoCloseable {
    static final List<String> FORMATS = List.of("csv", "tsv", "jsonl", "parquet");

    /** The columns of a random table. Only the first has no nulls. */
    static final List<String> COLUMNS = List.of(
            "id BIGINT",
            "k VARCHAR",
            "n BIGINT",
            "d DOUBLE",
            "p DECIMAL(9,2)",
            "ts TIMESTAMP",
            "b BOOLEAN",
            "note VARCHAR");

    private static final List<String> KEYS =
            List.of("ann", "Bob", "bob", "Émile", "a b", "x,y", "../up", "q\"t", "50%", "語", "a=b");
    private static final List<String> PIECES =
            List.of("/api/", "word", " ", ",", "\"", "\n", "\t", "é", "😀", "\\", "{", "7", "'", ";");

    private final Connection connection = DriverManager.getConnection("jdbc:duckdb:");

    Duck() throws SQLException {
        run("SET threads = 1; SET autoinstall_known_extensions = false");
    }

    void run(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /** Returns each row as its values between bars. */
    List<String> rows(String sql) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery("SELECT COLUMNS(*)::VARCHAR FROM (" + sql + ")")) {
            while (result.next()) {
                StringJoiner row = new StringJoiner("|");
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    row.add(result.getString(i) == null ? "<null>" : result.getString(i));
                }
                rows.add(row.toString());
            }
        }
        return rows;
    }

    void createRandom(String table, Random random, int rows) throws SQLException {
        run("CREATE OR REPLACE TABLE " + table + " (" + String.join(", ", COLUMNS) + ")");
        StringJoiner lines = new StringJoiner("\u0002");
        for (int id = 0; id < rows; id++) {
            StringBuilder note = new StringBuilder(random.nextBoolean() ? "/api/" : "n");
            random.ints(random.nextInt(5), 0, PIECES.size()).forEach(piece -> note.append(PIECES.get(piece)));
            StringJoiner values = new StringJoiner("\u0001").add(Integer.toString(id));
            for (Object value : List.of(
                    KEYS.get(random.nextInt(KEYS.size())),
                    random.nextInt(9) == 0 ? random.nextLong() / 1000 : random.nextInt(25) - 8L,
                    random.nextBoolean() ? random.nextInt(4000) / 8.0 - 100 : random.nextDouble(),
                    BigDecimal.valueOf(random.nextInt(3000) - 500, 2).toString(),
                    LocalDateTime.of(2026, 12, 31, 20, 0)
                            .plusSeconds(random.nextInt(30_000))
                            .plusNanos(random.nextInt(3) * 250_000_000L)
                            .format(DateTimeFormatter.ISO_LOCAL_DATE_TIME),
                    random.nextBoolean(),
                    note.toString())) {
                values.add(id > 0 && random.nextInt(8) == 0 ? "" : value.toString());
            }
            lines.add(values.toString());
        }
        // One long parameter is much quicker than a parameter for each value.
        StringJoiner cells = new StringJoiner(", ");
        for (int column = 1; column <= COLUMNS.size(); column++) {
            cells.add("nullif(cells[" + column + "], '')");
        }
        String sql = "INSERT INTO " + table + " SELECT " + cells
                + " FROM (SELECT string_split(unnest(string_split(?, chr(2))), chr(1)) AS cells)";
        try (PreparedStatement insert = connection.prepareStatement(sql)) {
            insert.setString(1, lines.toString());
            insert.execute();
        }
    }

    /** Writes a random table as up to three files, in one format or in a mix. */
    Path save(String table, int rows, Random random, Path directory) throws SQLException, IOException {
        Files.createDirectories(directory);
        int files = 1 + random.nextInt(3);
        boolean mixed = random.nextInt(3) == 0;
        String format = FORMATS.get(random.nextInt(FORMATS.size()));
        for (int file = 0; file < files; file++) {
            format = mixed ? FORMATS.get(random.nextInt(FORMATS.size())) : format;
            copy(
                    "FROM " + table + " WHERE id >= " + rows * file / files + " AND id < " + rows * (file + 1) / files
                            + " ORDER BY id",
                    directory.resolve(file + "." + format));
        }
        return directory;
    }

    Path copy(String query, Path file) throws SQLException {
        String name = file.toString();
        String options = name.endsWith("jsonl")
                ? "FORMAT json"
                : name.endsWith("parquet")
                        ? "FORMAT parquet, ROW_GROUP_SIZE 2048"
                        : name.endsWith("tsv") ? "FORMAT csv, DELIMITER '\t'" : "FORMAT csv";
        run("COPY (" + query + ") TO '" + file + "' (" + options + ")");
        return file;
    }

    /** Returns the rows of an output's parts in name order, with these columns of these types. */
    List<String> read(Path output, String format, List<String> columns) throws SQLException, IOException {
        List<String> files;
        try (Stream<Path> all = Files.walk(output)) {
            files = all.map(Path::toString)
                    .filter(name -> name.endsWith("." + format))
                    .sorted()
                    .toList();
        }
        if (files.isEmpty()) {
            return List.of();
        }
        StringJoiner casts = new StringJoiner(", ");
        StringJoiner texts = new StringJoiner(", ", "{", "}");
        for (String column : columns) {
            String name = column.substring(0, column.lastIndexOf(' '));
            casts.add('"' + name + "\"::" + column.substring(column.lastIndexOf(' ')));
            texts.add("'" + name + "': 'VARCHAR'");
        }
        String list = files.stream().map(name -> "'" + name + "'").collect(Collectors.joining(", ", "[", "]"));
        String source = switch (format) {
            case "parquet" -> "read_parquet(" + list + ")";
            case "jsonl" -> "read_json(" + list + ", format = 'newline_delimited', columns = " + texts + ")";
            default ->
                "read_csv(" + list + ", header = true, all_varchar = true, quote = '\"', escape = '\"', delim = '"
                        + (format.equals("tsv") ? "\t" : ",") + "')";
        };
        return rows("SELECT " + casts + " FROM " + source);
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
