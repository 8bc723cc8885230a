package dev.fanfold.table.batch;

import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.bytes.Bytes;
import dev.fanfold.table.value.Column;
import dev.fanfold.table.value.Field;
import dev.fanfold.table.value.NumberParser;
import dev.fanfold.table.value.NumberStyle;
import dev.fanfold.table.value.Type;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A column of numbers with the decimal mark of the table that it is written to. Away from the rows that show its own
 * mark, {@code 1.200} would mean another number, so it is written {@code 1200}.
 */
final class Remarked extends FileColumn {
    private final FileColumn original;
    private final @Nullable NumberStyle givenStyle;
    private final byte mark;
    private final NumberParser parser = new NumberParser();
    private final Text value = new Text();
    private boolean settled;

    Remarked(FileColumn original, @Nullable NumberStyle givenStyle, byte mark) {
        super(
                original.field().type().isDeclared()
                        ? Field.optional(original.field().name(), Type.DYNAMIC)
                        : original.field());
        this.original = original;
        this.givenStyle = givenStyle;
        this.mark = mark;
    }

    @Override
    protected void load(Batch batch, Column into) throws IOException {
        Column texts = batch.text(original);
        Type type = texts.type().isDeclared() ? Type.DYNAMIC : texts.type();
        if (settled || !hasMarks(texts)) {
            into.resetTo(texts, type);
            return;
        }
        TextBuilder out = into.reset(type, texts.size()).builder();
        for (int i = 0; i < texts.size(); i++) {
            texts.get(i, value);
            byte own = texts.kinds()[i] == Column.NUMBER
                    ? (byte) '.'
                    : type.kind() == Type.Kind.UNTYPED ? markOf(batch, i) : 0;
            for (int at = 0; at < value.length(); at++) {
                byte next = value.byteAt(at);
                if (own == 0 || (next != '.' && next != ',')) {
                    out.appendByte(next);
                } else if (next == own) {
                    out.appendByte(mark);
                }
            }
            into.end(i, texts.kinds()[i]);
        }
    }

    private boolean hasMarks(Column texts) {
        byte[] bytes = texts.bytes();
        long found = 0;
        for (int i = 0; i < texts.size(); i++) {
            for (int at = texts.starts()[i], end = texts.ends()[i]; at < end; at += Long.BYTES) {
                // The point and the comma differ in one bit.
                found |= Bytes.matches(Bytes.getLong(bytes, at, end - at) | ('.' ^ ',') * Bytes.LOW_BITS, (byte) '.');
            }
        }
        return found != 0;
    }

    /** Returns the value's own decimal mark, or 0 to leave it as it is. Rejects one that either mark can read. */
    private byte markOf(Batch batch, int index) throws IOException {
        if (settled || !NumberStyle.mattersTo(value)) {
            return 0;
        }
        NumberStyle style = givenStyle != null ? givenStyle : original.style();
        Form form = batch.file().form();
        // Between commas, a quoted 1,2 is as likely a list, so only the user can say that it is a number.
        boolean mayBeLists = style == NumberStyle.COMMA && form.decimalMark() != ',' && form.delimiter() == ',';
        settled = mayBeLists || (style.mark() == '.' && (mark == '.' || form.decimalMark() == mark));
        String problem = settled ? null : style.read(value, parser);
        if (NumberStyle.IN_DOUBT.equals(problem)) {
            batch.rejectNumber(original, index);
        }
        if (settled || problem != null) {
            return 0;
        }
        return style.mark() != 0 ? style.mark() : (byte) (parser.parse(value, (byte) ',') ? ',' : '.');
    }
}
