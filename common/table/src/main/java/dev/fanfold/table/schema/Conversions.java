package dev.fanfold.table.schema;

import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.table.json.JsonStrings;
import dev.fanfold.table.value.Column;
import dev.fanfold.table.value.NullWords;
import dev.fanfold.table.value.Scalars;
import dev.fanfold.table.value.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Turns text into any type that is known to fit it. */
public final class Conversions {
    private Conversions() {}

    /** Fills a column and returns it. Throws {@link IllegalArgumentException} for a value that does not fit after all. */
    public static Column fromText(Column texts, Type type, NullWords nulls, Column into) {
        boolean untyped = texts.type().kind() == Type.Kind.UNTYPED;
        boolean asItIs = !type.isFixed()
                && type.kind() != Type.Kind.DECIMAL
                && type.kind() != Type.Kind.JSON
                && type.kind() != Type.Kind.BINARY;
        Text value = new Text();
        if (asItIs) {
            byte[] kinds = into.resetTo(texts, type).kinds();
            byte kind = type.valueKind();
            for (int i = 0; i < into.size(); i++) {
                kinds[i] = kinds[i] <= Column.NULL ? Column.NULL : kind;
            }
            for (int i = 0; untyped && type.kind() != Type.Kind.STRING && i < into.size(); i++) {
                kinds[i] = isNull(texts.get(i, value), nulls) ? Column.NULL : kinds[i];
            }
            return into;
        }
        TextBuilder out = into.reset(type, texts.size()).builder();
        for (int i = 0; i < texts.size(); i++) {
            texts.get(i, value);
            if (texts.isNull(i) || (untyped && isNull(value, nulls))) {
                into.end(i, Column.NULL);
                continue;
            }
            if (type.isFixed()) {
                into.longs()[i] = Scalars.parse(type, value.toString());
            } else if (type.kind() == Type.Kind.DECIMAL) {
                out.append(new BigDecimal(value.toString())
                        .setScale(type.scale(), RoundingMode.UNNECESSARY)
                        .toPlainString());
            } else if (type.kind() == Type.Kind.BINARY) {
                Scalars.parseBinary(value, out);
            } else if (texts.kinds()[i] == Column.TEXT) {
                JsonStrings.append(value, out);
            } else {
                out.append(value);
            }
            into.end(i, type.valueKind());
        }
        return into;
    }

    private static boolean isNull(Text value, NullWords nulls) {
        return value.isEmpty() || nulls.contains(value);
    }
}
