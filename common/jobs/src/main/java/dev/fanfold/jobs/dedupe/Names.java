package dev.fanfold.jobs.dedupe;

import static java.util.Objects.requireNonNull;

import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.bytes.Utf8;
import dev.fanfold.table.batch.Batch;
import dev.fanfold.table.value.Messages;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Names the records of one input for the list: by a column, or else by file and line. */
final class Names {
    /** A task holds the names of a whole range. */
    static final int MAX_BYTES = 4 << 10;

    private final int idColumn;
    private final @Nullable LineNumbers lines;
    private final TextBuilder name = new TextBuilder();
    private final Text id = new Text();

    /**
     * @param idColumn the id's place among the query's columns, or -1
     * @param lines null if a record without an id has no name
     */
    Names(int idColumn, @Nullable LineNumbers lines) {
        this.idColumn = idColumn;
        this.lines = lines;
    }

    /** Takes the rows in order, and returns a name that is borrowed until the next. */
    Text of(Batch batch, int row) throws IOException {
        if (idColumn >= 0 && (!batch.text(batch.column(idColumn)).get(row, id).isEmpty() || lines == null)) {
            if (id.length() > MAX_BYTES) {
                throw Messages.failure(
                        batch.source(),
                        batch.offset(row),
                        "the --id is over the limit of " + MAX_BYTES + " bytes. Choose another column, or none.");
            }
            return Utf8.firstInvalid(id.array(), id.offset(), id.offset() + id.length()) < 0
                    ? id
                    : Text.of(id.toString());
        }
        // Decoding makes valid UTF-8 of any name.
        name.clear().append(batch.source().file().name().toString()).append(':');
        return name.append(requireNonNull(lines).lineOf(batch.source(), batch.offset(row)))
                .text();
    }
}
