package dev.fanfold.table.plan;

import static java.util.Objects.requireNonNullElse;

import dev.fanfold.api.BadInputException;
import dev.fanfold.api.Table;
import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.Hooks;
import dev.fanfold.table.batch.Batch;
import dev.fanfold.table.query.ColumnFunction;
import dev.fanfold.table.query.Query;
import dev.fanfold.table.schema.Schema;
import dev.fanfold.table.schema.Survey;
import dev.fanfold.table.value.Column;
import dev.fanfold.table.value.Messages;
import dev.fanfold.table.write.OutputFormat;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** What some tasks have written to one output of {@link LooseRows}: lines, or rows with such columns. */
final class LooseSurvey {
    private final String name;
    private final List<String> partitions;
    private final Survey columns;
    private final boolean[] partitionSeen;
    private boolean hasLines;
    private boolean hasRows;

    LooseSurvey(String folder, OutputChoice choice) {
        name = folder.isEmpty() ? "the main output" : "the output '" + folder.substring(0, folder.length() - 1) + "'";
        partitions = choice.partitions();
        Survey.Depth depth = OutputChoice.depthFor(requireNonNullElse(choice.format(), OutputFormat.JSONL));
        columns = new Survey(new Survey.Wants(depth, false, 0, true, 0), Table.of(List.of()));
        partitionSeen = new boolean[partitions.size()];
    }

    /** Returns the query for the rows. Its columns are the partitions, and then the fields that those are made of. */
    static Query query(OutputChoice choice) {
        List<String> wanted = new ArrayList<>(choice.partitions());
        choice.partitions().forEach(partition -> wanted.add(ColumnFunction.innermost(partition)));
        return new Query(Table.of(wanted), List.of(), List.of(), true);
    }

    /** Returns the output as messages name it. */
    String name() {
        return name;
    }

    boolean hasRows() {
        return hasRows;
    }

    /** Notes what the output gets, and refuses both kinds. */
    void note(boolean rows) {
        hasRows |= rows;
        hasLines |= !rows;
        if (hasRows && hasLines) {
            throw new BadInputException(
                    "The job writes both rows and plain lines to " + name
                            + ", and a table has no place for lines. Send them to another output, or write JSON Lines without --partition-by.");
        }
    }

    void add(Batch batch) {
        columns.add(batch);
        for (int i = 0; i < partitionSeen.length; i++) {
            partitionSeen[i] = partitionSeen[i]
                    || batch.values(batch.column(i)).hasValues()
                    || isPresent(batch.values(batch.column(partitionSeen.length + i)));
        }
    }

    byte[] toBytes() throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(hasRows ? 1 : 0);
        for (boolean seen : partitionSeen) {
            out.write(seen ? 1 : 0);
        }
        out.write(columns.toBytes());
        return out.toByteArray();
    }

    /** Adds a later task's survey, from its {@linkplain #toBytes bytes}. */
    void add(Text stored) {
        int at = 0;
        note(stored.byteAt(at++) != 0);
        for (int i = 0; i < partitionSeen.length; i++) {
            partitionSeen[i] |= stored.byteAt(at++) != 0;
        }
        columns.add(new Text().set(stored, at, stored.length()).toByteArray());
    }

    /** Returns the columns of the files, once all tasks' surveys are in. A partition that no row has is a misspelling. */
    Schema schema(Hooks hooks) {
        for (int i = 0; i < partitionSeen.length; i++) {
            if (!partitionSeen[i]) {
                throw new BadInputException("No row of " + name + " has the field "
                        + Messages.quote(ColumnFunction.innermost(partitions.get(i)))
                        + ", which --partition-by needs. The rows have " + Messages.list(columns.names()) + ".");
            }
        }
        return new Schema(columns, partitions, hooks::wrongGuess);
    }

    private static boolean isPresent(Column values) {
        for (int i = 0; i < values.size(); i++) {
            if (values.kinds()[i] != Column.ABSENT) {
                return true;
            }
        }
        return false;
    }
}
