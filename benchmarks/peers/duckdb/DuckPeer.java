import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** DuckPeer WORKLOAD INPUT_DIR OUTPUT_DIR: each workload is one SQL statement on an in-memory database. */
public class DuckPeer {
    public static void main(String[] args) throws Exception {
        Properties settings = new Properties();
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("autoload_known_extensions", "false");
        settings.setProperty("preserve_insertion_order", "false"); // ORDER BY still holds
        Path output = Files.createDirectories(Path.of(args[2])).resolve("part-0");
        try (Connection db = DriverManager.getConnection("jdbc:duckdb:", settings); Statement sql = db.createStatement()) {
            sql.execute("SET enable_external_file_cache = false"); // every file is read once
            sql.execute("COPY (" + query(args[0], args[1]) + ") TO " + quote(output)
                    + " (FORMAT csv, HEADER false, DELIMITER ' ', QUOTE '', ESCAPE '')");
        }
    }

    static String query(String workload, String input) throws IOException {
        String files = quote(input + "/*");
        String lines = "read_csv(" + files + ", columns = {'line': 'VARCHAR'}, header = false,"
                + " delim = '\t', quote = '', escape = '', auto_detect = false)";
        return switch (workload) {
            // Splitting at spaces and grouping first leaves the regex only the distinct tokens.
            case "wordcount" -> """
                    SELECT word, sum(n) FROM (
                      SELECT unnest(regexp_extract_all(token, '\\p{L}+')) AS word, n FROM (
                        SELECT token, count(*) AS n FROM (SELECT unnest(string_split(line, ' ')) AS token FROM %s)
                        GROUP BY token))
                    GROUP BY word""".formatted(lines);
            // A set of files is a bit mask, so this takes at most 63 files.
            case "index" -> """
                    WITH names AS (SELECT list(parse_filename(file) ORDER BY file) AS names FROM glob(%s))
                    SELECT word, bit_count(bits), array_to_string(list_filter(names, lambda name, i: bits >> (i - 1) & 1 = 1), ',')
                    FROM names, (
                      SELECT word, bit_or(bits) AS bits FROM (
                        SELECT unnest(regexp_extract_all(token, '\\p{L}+')) AS word, bits FROM (
                          SELECT token, bit_or(bit) AS bits FROM (
                            SELECT unnest(string_split(line, ' ')) AS token, 1::BIGINT << file_index::BIGINT AS bit FROM %s)
                          GROUP BY token))
                      GROUP BY word)""".formatted(files, lines);
            case "grep" -> "SELECT line FROM " + lines
                    + " WHERE contains(line, 'ing ') AND regexp_matches(line, '[A-Z][a-z]+ing [0-9]+')";
            case "sort" -> "SELECT line FROM " + lines + " ORDER BY line";
            case "aggregate" -> """
                    SELECT "user", count(*), sum(bytes)
                    FROM read_csv(%s, header = true, auto_detect = false, delim = ',', quote = '"', escape = '"',
                      columns = {'time': 'BIGINT', 'user': 'VARCHAR', 'country': 'VARCHAR', 'url': 'VARCHAR',
                                 'status': 'INTEGER', 'bytes': 'BIGINT'})
                    GROUP BY ALL""".formatted(files);
            case "aggregate-wide" -> """
                    SELECT "user", count(*), sum(bytes)
                    FROM read_csv(%s, header = true, auto_detect = false, delim = ',', quote = '"', escape = '"',
                      columns = {'time': 'BIGINT', %s, 'user': 'VARCHAR', 'bytes': 'BIGINT'})
                    GROUP BY ALL""".formatted(files,
                    IntStream.range(0, 20).mapToObj(i -> "'note" + i + "': 'VARCHAR'").collect(Collectors.joining(", ")));
            case "aggregate-jsonl" -> """
                    SELECT "user", count(*), sum(bytes)
                    FROM read_json(%s, format = 'newline_delimited', columns = {'user': 'VARCHAR', 'bytes': 'BIGINT'})
                    GROUP BY ALL""".formatted(files);
            // One read_blob kept only one core busy, so each top folder gets its own.
            case "checksum" -> {
                try (var top = Files.list(Path.of(input))) {
                    String scans = top.map(path -> quote(Files.isDirectory(path) ? path + "/**" : path))
                            .map(glob -> "SELECT md5(content) AS md5, filename FROM read_blob(" + glob + ")")
                            .collect(Collectors.joining(" UNION ALL "));
                    yield "SELECT md5 || '  ' || substr(filename, length(%s) + 2) FROM (%s) ORDER BY filename"
                            .formatted(quote(input), scans);
                }
            }
            default -> throw new IllegalArgumentException(workload);
        };
    }

    static String quote(Object text) { return "'" + text.toString().replace("'", "''") + "'"; }
}
