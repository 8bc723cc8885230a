package dev.fanfold.table.query;

import dev.fanfold.table.value.Messages;
import java.util.List;

/**
 * What a job takes that most table jobs refuse.
 *
 * @param invalidLines whether a line need not be UTF-8, since it is only compared and copied
 * @param halfSurrogates the same for a JSON string with half of a surrogate pair, in a column that the job names
 * @param alternatives columns after those of the query's table, of which a file must have one
 * @param optional columns after those, which a file may lack
 * @param ifMissing the advice for a file that lacks a column
 */
public record Leeway(
        PlainText lines,
        boolean invalidLines,
        boolean halfSurrogates,
        List<String> alternatives,
        List<String> optional,
        String ifMissing) {
    public static final Leeway NONE = of(PlainText.NONE, false, false);

    public static Leeway of(PlainText lines, boolean invalidLines, boolean halfSurrogates) {
        return new Leeway(lines, invalidLines, halfSurrogates, List.of(), List.of(), Messages.IF_MISSING);
    }
}
