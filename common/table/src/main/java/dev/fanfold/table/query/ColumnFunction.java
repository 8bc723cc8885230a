package dev.fanfold.table.query;

import dev.fanfold.api.BadInputException;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.bytes.Utf8;
import dev.fanfold.table.batch.Batch;
import dev.fanfold.table.batch.FileColumn;
import dev.fanfold.table.batch.FileTable;
import dev.fanfold.table.value.Column;
import dev.fanfold.table.value.Field;
import dev.fanfold.table.value.IsoTime;
import dev.fanfold.table.value.Messages;
import dev.fanfold.table.value.Scalars;
import dev.fanfold.table.value.Type;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The functions of a column. Those of a time cut it down to a year, a month, a day or an hour, in UTC if it has an offset. */
public enum ColumnFunction {
    LOWER(Type.STRING),
    LENGTH(Type.LONG),
    YEAR(Type.LONG),
    MONTH(Type.STRING),
    DAY(Type.DATE),
    HOUR(Type.STRING);

    private static final int SECONDS_PER_HOUR = 3600;

    @SuppressWarnings("ImmutableEnumChecker") // A type copies its children.
    private final Type result;

    ColumnFunction(Type result) {
        this.result = result;
    }

    /** Finds what a name means in a file. A column with that very name wins, so that one job can read another's result. */
    public static FileColumn bind(String name, FileTable file, boolean required) {
        List<String> names = new ArrayList<>();
        FileColumn column = bind(name, file, names);
        try {
            if (required) {
                file.require(names);
            }
        } catch (BadInputException e) {
            boolean likeFunction = innermost(name).endsWith(")");
            throw likeFunction
                    ? new BadInputException(
                            e.getMessage() + " The functions are lower, length, year, month, day and hour.")
                    : e;
        }
        return column != null ? column : FileColumn.absent(name);
    }

    /** Returns the name inside all of a name's functions. */
    public static String innermost(String name) {
        return outermost(name) == null ? name : innermost(argument(name));
    }

    private static @Nullable FileColumn bind(String name, FileTable file, List<String> names) {
        names.add(name);
        FileColumn named = file.find(name);
        ColumnFunction function = outermost(name);
        // Only JSON Lines gives a column without knowing that any row has it.
        if (function == null || (named != null && named.field().type().kind() != Type.Kind.DYNAMIC)) {
            return named;
        }
        FileColumn argument = bind(argument(name), file, names);
        return argument == null ? named : function.new Applied(name, argument, named);
    }

    private static @Nullable ColumnFunction outermost(String name) {
        int open = name.indexOf('(');
        for (ColumnFunction function : values()) {
            if (open > 0
                    && name.endsWith(")")
                    && function.name().equalsIgnoreCase(name.substring(0, open).strip())) {
                return function;
            }
        }
        return null;
    }

    private static String argument(String name) {
        return name.substring(name.indexOf('(') + 1, name.length() - 1).strip();
    }

    private final class Applied extends FileColumn {
        private final FileColumn argument;
        private final @Nullable FileColumn namesake;
        private final IsoTime time = new IsoTime();
        private final Text value = new Text();
        private final TextBuilder date = new TextBuilder();
        private long dateDay = Long.MIN_VALUE;

        Applied(String name, FileColumn argument, @Nullable FileColumn namesake) {
            super(Field.optional(name, result));
            this.argument = argument;
            this.namesake = namesake;
        }

        @Override
        protected void load(Batch batch, Column into) {
            boolean ofTime = ColumnFunction.this != LOWER && ColumnFunction.this != LENGTH;
            Column values =
                    ofTime && argument.field().type().isInstantOrDate() ? batch.values(argument) : batch.text(argument);
            Column given = namesake == null ? null : batch.values(namesake);
            into.reset(result, batch.size());
            long lastHour = Long.MIN_VALUE;
            int lastRow = 0;
            for (int i = 0; i < batch.size(); i++) {
                if (given != null && given.kinds()[i] != Column.ABSENT) {
                    copy(batch, given, i, into);
                } else if (values.isNull(i)) {
                    into.end(i, Column.NULL);
                } else if (!ofTime) {
                    applyToText(values.get(i, value), i, into);
                } else if (time.read(values, i)) {
                    // Neighbouring times mostly share their hour.
                    long hour = Math.floorDiv(time.second(), SECONDS_PER_HOUR);
                    if (hour == lastHour) {
                        into.repeat(i, lastRow);
                    } else {
                        applyToTime(i, into);
                        lastHour = hour;
                        lastRow = i;
                    }
                } else {
                    if (!values.get(i, value).isEmpty()) {
                        batch.reject(
                                i,
                                Messages.quote(value) + " in the column "
                                        + Messages.quote(argument.field().name())
                                        + " is no time of ISO 8601, such as 2027-01-02 or 2027-01-02T10:30:00Z.");
                    }
                    into.end(i, Column.NULL);
                }
            }
        }

        private void copy(Batch batch, Column given, int index, Column into) {
            try {
                if (result.isFixed() && !given.isNull(index)) {
                    into.longs()[index] =
                            Scalars.parse(result, given.get(index, value).toString());
                } else {
                    into.builder().append(given.get(index, value));
                }
                into.end(index, given.isNull(index) ? Column.NULL : result.valueKind());
            } catch (IllegalArgumentException e) {
                batch.reject(index, Messages.quote(value) + " cannot be a value of " + field().name() + ".");
                into.end(index, Column.NULL);
            }
        }

        private void applyToText(Text text, int index, Column into) {
            byte[] bytes = text.array();
            int end = text.offset() + text.length();
            int continuations = 0;
            for (int at = text.offset(); at < end; at++) {
                continuations += Utf8.isContinuation(bytes[at]) ? 1 : 0;
            }
            if (ColumnFunction.this == LENGTH) {
                into.longs()[index] = (long) text.length() - continuations;
            } else if (continuations > 0) {
                // Letter by letter, so that a text's length and its last sigma do not matter.
                StringBuilder lower = new StringBuilder();
                text.toString().codePoints().forEach(letter -> lower.appendCodePoint(Character.toLowerCase(letter)));
                into.builder().append(lower.toString());
            } else {
                for (int at = text.offset(); at < end; at++) {
                    into.builder().appendByte(bytes[at] >= 'A' && bytes[at] <= 'Z' ? bytes[at] | 0x20 : bytes[at]);
                }
            }
            into.end(index, result.valueKind());
        }

        private void applyToTime(int index, Column into) {
            long day = Math.floorDiv(time.second(), IsoTime.SECONDS_PER_DAY);
            if (result.isFixed()) {
                into.longs()[index] = ColumnFunction.this == DAY
                        ? day
                        : LocalDate.ofEpochDay(day).getYear();
            } else {
                if (day != dateDay) {
                    dateDay = day;
                    IsoTime.appendDate(day, date.clear());
                    date.truncate(date.length() - (ColumnFunction.this == MONTH ? "-01".length() : 0));
                }
                into.builder().append(date.text());
                if (ColumnFunction.this == HOUR) {
                    int hour = Math.floorMod(time.second(), IsoTime.SECONDS_PER_DAY) / SECONDS_PER_HOUR;
                    IsoTime.appendPair(hour, into.builder().appendByte('T'));
                }
            }
            into.end(index, result.valueKind());
        }
    }
}
