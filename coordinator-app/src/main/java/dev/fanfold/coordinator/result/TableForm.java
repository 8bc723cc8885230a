package dev.fanfold.coordinator.result;

import dev.fanfold.api.BadInputException;
import dev.fanfold.scheduler.status.ResultPart;
import dev.fanfold.table.cells.CellReader;
import dev.fanfold.table.cells.CsvCells;
import dev.fanfold.table.cells.JsonCells;
import dev.fanfold.table.cells.ParquetCells;
import dev.fanfold.table.write.OutputFormat;
import java.io.IOException;
import java.util.Optional;

/** How the files of a table are read. The delimiter and the header matter only to CSV and TSV. */
record TableForm(OutputFormat format, char delimiter, boolean hasHeader) {
    /**
     * Looks at a whole part. It has a header if it has a row more than its task counted records, and that makes a
     * table of a part with no format's suffix too. Returns nothing if it is no table.
     *
     * @param otherDelimiter for rows that no usual delimiter divides
     */
    static Optional<TableForm> ofPart(ResultPart part, PartSource content, char otherDelimiter) throws IOException {
        try {
            Optional<TableForm> named = ofFile(part, content, otherDelimiter);
            if (named.isPresent() && !named.get().format().isDelimited()) {
                return named;
            }
            char delimiter =
                    named.isPresent() ? named.get().delimiter() : CsvCells.delimiterOf(content, otherDelimiter);
            boolean hasHeader = new CsvCells(delimiter, CsvCells.Header.NONE).count(content) == part.records() + 1;
            return named.isPresent() || hasHeader
                    ? Optional.of(new TableForm(OutputFormat.CSV, delimiter, hasHeader))
                    : Optional.empty();
        } catch (BadInputException noTable) {
            return Optional.empty();
        }
    }

    /** Goes by a file's suffix, and takes its first row for a header. */
    static Optional<TableForm> ofFile(ResultPart file, PartSource content, char otherDelimiter) throws IOException {
        for (OutputFormat format : OutputFormat.values()) {
            if (PartSource.plainName(file).endsWith(format.suffix())) {
                char delimiter = format == OutputFormat.CSV
                        ? CsvCells.delimiterOf(content, otherDelimiter)
                        : (char) format.delimiter();
                return Optional.of(new TableForm(format, delimiter, true));
            }
        }
        return Optional.empty();
    }

    /** Only the first part of a result without an output directory has the header. */
    CellReader reader(boolean inDirectory, int maxColumns) {
        CsvCells.Header header = inDirectory ? CsvCells.Header.EVERY_FILE : CsvCells.Header.FIRST_FILE;
        return switch (format) {
            case CSV, TSV -> new CsvCells(delimiter, hasHeader ? header : CsvCells.Header.NONE);
            case JSONL -> new JsonCells();
            case PARQUET -> new ParquetCells(maxColumns);
        };
    }
}
