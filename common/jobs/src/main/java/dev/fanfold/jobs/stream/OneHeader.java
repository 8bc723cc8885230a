package dev.fanfold.jobs.stream;

import dev.fanfold.api.BadInputException;
import dev.fanfold.api.Codec;
import dev.fanfold.api.Flow;
import dev.fanfold.api.Mapper;
import dev.fanfold.api.Pair;
import dev.fanfold.api.Plan;
import dev.fanfold.api.Split;
import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.Hooks;
import dev.fanfold.api.unstable.bytes.Utf8;
import dev.fanfold.api.unstable.write.Parts;
import org.jspecify.annotations.Nullable;

/** Writes the tables that mappers print under one copy of their header, which must be the same for all. */
final class OneHeader<T> implements Mapper<T, Parts> {
    private static final int SHOWN_CHARS = 200;

    private final Mapper<T, PrintedTable.Rows> tables;
    private Text header = new Text();
    private Parts.@Nullable Lines lines;

    private OneHeader(Mapper<T, PrintedTable.Rows> tables) {
        this.tables = tables;
    }

    /**
     * Ends a map-only job. For standard output the rows meet in one task, since no map task can tell whether an earlier
     * one has printed a header, or whether its own first row is the same and may be dropped.
     */
    static void define(Plan plan, Flow<Split> splits, Mapper<Split, PrintedTable.Rows> mapper) {
        Hooks hooks = Hooks.of(plan);
        if (!hooks.writesStream()) {
            hooks.write(splits, new OneHeader<>(mapper));
            return;
        }
        Flow<Pair<Long, Text>> rows = splits.<Long, Text>map(Codec.LONG, Codec.TEXT, (split, out) -> {
                    // A task's headers get an even key, and its rows the odd one after it.
                    Long headers = 2L * plan.task().index();
                    Long others = headers + 1;
                    mapper.map(split, (row, isHeader) -> out.emit(isHeader ? headers : others, row));
                })
                .entries();
        hooks.write(rows, new OneHeader<Pair<Long, Text>>((row, out) -> out.accept(row.value(), row.key() % 2 == 0)));
    }

    @Override
    public void map(T record, Parts parts) throws Exception {
        tables.map(record, (row, isHeader) -> write(row, isHeader, parts));
    }

    @Override
    public void finish(Parts parts) {
        (lines == null ? parts.lines("", "", null) : lines).finish();
    }

    private void write(Text row, boolean isHeader, Parts parts) {
        if (lines == null) {
            if (Utf8.firstInvalid(row.array(), row.offset(), row.offset() + row.length()) >= 0) {
                throw new BadInputException("The header that the mapper printed, " + shown(row) + ", is not UTF-8."
                        + " If the input is in another encoding, name it with --encoding.");
            }
            header = row.copy();
            lines = parts.lines("", "", header.toString());
        } else if (!isHeader) {
            lines.buffer().append(row);
            lines.endLine();
        } else if (!row.equals(header)) {
            throw new BadInputException("One run of the mapper began with " + shown(header) + " and another with "
                    + shown(row) + ". " + StreamOptions.ONE_HEADER + " needs each to print the same header first.");
        }
    }

    private static String shown(Text row) {
        String text = row.toString();
        return "'" + (text.length() > SHOWN_CHARS ? text.substring(0, SHOWN_CHARS) + "..." : text) + "'";
    }
}
