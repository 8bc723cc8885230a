package dev.fanfold.table.cells;

import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.read.Source;
import dev.fanfold.table.csv.CsvScanner;
import dev.fanfold.table.csv.Dialect;
import dev.fanfold.table.json.JsonFields;
import dev.fanfold.table.json.JsonParsers;
import dev.fanfold.table.value.Messages;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** The cells of JSON Lines. The columns are the top-level fields as they first come, and a nested value stays JSON. */
public final class JsonCells implements CellReader {
    /** JSON holds no NUL, so each line is one field. */
    private static final Dialect LINES = new Dialect((byte) 0, Dialect.NONE, Dialect.NONE, false);

    private final CsvScanner lines = new CsvScanner();
    private final Map<String, Integer> places = new LinkedHashMap<>();

    public JsonCells() {}

    @Override
    public boolean read(Source file, Rows rows) throws IOException {
        try (InputStream in = file.open(file.start(), file.end())) {
            lines.start(file, in, file.start(), LINES);
            while (lines.next()) {
                if (!rows.accept(cells(file, lines.rowText().copy()))) {
                    return false;
                }
            }
            return true;
        }
    }

    @Override
    public List<String> names() {
        return List.copyOf(places.keySet());
    }

    private List<String> cells(Source file, Text line) {
        List<String> cells = new ArrayList<>();
        try (JsonParser parser = JsonParsers.of(line)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                throw Messages.failure(file, "a line is no JSON object.");
            }
            for (String name; (name = parser.nextName()) != null; ) {
                int place = places.computeIfAbsent(name, unused -> places.size());
                if (place >= JsonFields.MAX_FIELDS) {
                    throw Messages.failure(
                            file, "the rows have more than " + JsonFields.MAX_FIELDS + " different fields.");
                }
                while (cells.size() <= place) {
                    cells.add("");
                }
                cells.set(place, nextValue(parser, line));
            }
            if (parser.nextToken() != null) {
                throw Messages.failure(file, "a line holds more than one JSON object.");
            }
        } catch (JacksonException e) {
            throw Messages.failure(file, "a line is not JSON.");
        }
        return cells;
    }

    private static String nextValue(JsonParser parser, Text line) {
        JsonToken token = parser.nextToken();
        if (!token.isStructStart()) {
            return token == JsonToken.VALUE_NULL ? "" : parser.getString();
        }
        int from = (int) parser.currentTokenLocation().getByteOffset();
        parser.skipChildren();
        return new Text()
                .set(line, from, (int) parser.currentLocation().getByteOffset())
                .toString();
    }
}
