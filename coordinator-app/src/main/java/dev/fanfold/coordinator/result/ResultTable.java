package dev.fanfold.coordinator.result;

import dev.fanfold.api.Text;
import dev.fanfold.table.cells.CellReader;
import dev.fanfold.table.value.HiveFolders;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The rows of several parts as one table. The values of partitions, which only folders hold, are its first columns. */
final class ResultTable {
    private final PartChecks checks;
    private final PartSeries parts;
    private final CellReader reader;
    private List<String> partitions = List.of();

    ResultTable(PartChecks checks, PartSeries parts, CellReader reader) {
        this.checks = checks;
        this.parts = parts;
        this.reader = reader;
    }

    /** Passes on the rows from the first. It may be called again for JSON Lines, whose names are then all known. */
    void read(CellReader.Rows rows) throws IOException {
        parts.visit(part -> {
            Map<String, @Nullable Text> folders = HiveFolders.parse(Text.of(part.name()));
            partitions = List.copyOf(folders.keySet());
            List<String> values = folders.values().stream()
                    .map(value -> Objects.toString(value, ""))
                    .toList();
            try (PartSource content = checks.open(part)) {
                return reader.read(content, cells -> rows.accept(joined(values, cells)));
            }
        });
    }

    /** Returns the names of the columns that have been met so far; none if the table has no header. */
    List<String> names() {
        List<String> own = reader.names();
        return own.isEmpty() ? own : joined(partitions, own);
    }

    /** Returns a row with empty cells added up to a width. */
    static List<String> padded(List<String> cells, int width) {
        return joined(cells, Collections.nCopies(Math.max(0, width - cells.size()), ""));
    }

    private static List<String> joined(List<String> left, List<String> right) {
        List<String> all = new ArrayList<>(left);
        all.addAll(right);
        return all;
    }
}
