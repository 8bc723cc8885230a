package dev.fanfold.table.schema;

import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.bytes.Bytes;
import dev.fanfold.table.batch.Batch;
import dev.fanfold.table.batch.FileColumn;
import dev.fanfold.table.value.Column;
import dev.fanfold.table.value.Digits;
import dev.fanfold.table.value.Type;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Gives one column's values the type that its evidence shows. Each method returns null if they would change that type. */
final class Cast {
    private final Evidence evidence;
    private final PlainValue plain;
    private final Type type;
    private final boolean wasOpen;
    private final int plainType;
    private final Column result = new Column();
    private final Text value = new Text();

    Cast(Evidence evidence, PlainValue plain) {
        this.evidence = evidence;
        this.plain = plain;
        type = evidence.type();
        wasOpen = evidence.isOpen();
        plainType = !evidence.isGuessed() || !type.isFixed()
                ? 0
                : switch (type.kind()) {
                    case BOOLEAN -> PlainValue.BOOLEAN;
                    case INT -> PlainValue.LONG;
                    case DOUBLE -> PlainValue.DOUBLE;
                    case DECIMAL -> PlainValue.DECIMAL;
                    case DATE -> PlainValue.DATE;
                    default -> type.utc() ? PlainValue.INSTANT : PlainValue.LOCAL_TIME;
                };
    }

    @Nullable
    Column toType(Batch batch, FileColumn column) {
        Column values = batch.values(column);
        if (values.type().equals(type) && !wasOpen) {
            return values;
        }
        if (plainType != 0 && !values.type().isDeclared()) {
            return parse(values);
        }
        evidence.add(values, plain);
        if (!evidence.type().equals(type)) {
            return null;
        }
        return values.type().equals(type)
                ? values
                : Conversions.fromText(batch.text(column), type, plain.nulls, result);
    }

    /** Numbers and booleans without a type lose their quotes, and are otherwise written as they were. */
    @Nullable
    Column toJson(Column texts) {
        byte kind = type.valueKind();
        if (texts.type().kind() != Type.Kind.UNTYPED || (kind == Column.TEXT && !wasOpen)) {
            return texts;
        }
        evidence.add(texts, plain);
        if (evidence.type().valueKind() != kind) {
            return null;
        }
        if (kind == Column.TEXT) {
            return texts;
        }
        TextBuilder out = result.reset(Type.DYNAMIC, texts.size()).builder();
        for (int i = 0; i < texts.size(); i++) {
            boolean none = plain.isNull(texts.get(i, value));
            if (!none && kind == Column.BOOLEAN) {
                out.append(value.toString().toLowerCase(Locale.ROOT));
            } else if (!none) {
                out.append(value);
            }
            result.end(i, none ? Column.NULL : kind);
        }
        return result;
    }

    /** Checks and converts in one pass. */
    private @Nullable Column parse(Column texts) {
        boolean untyped = texts.type().kind() == Type.Kind.UNTYPED;
        byte[] given = texts.kinds();
        byte[] kinds = result.reset(type, texts.size()).kinds();
        long[] longs = result.longs();
        byte kind = type.valueKind();
        boolean counts = plainType == PlainValue.LONG && plain.nulls.isEmpty();
        byte countKind = untyped ? Column.TEXT : Column.NUMBER;
        for (int i = 0; (i = counts ? parseCounts(texts, i, countKind) : i) < texts.size(); i++) {
            texts.get(i, value);
            if (given[i] <= Column.NULL || (untyped && plain.isNull(value))) {
                kinds[i] = Column.NULL;
                continue;
            }
            int fits = untyped
                    ? plain.readUntyped(value, plainType)
                    : given[i] == Column.NESTED ? 0 : plain.readScalar(value, given[i], plainType);
            if ((fits & plainType) == 0 || (plainType == PlainValue.DECIMAL && !fitsDecimal(untyped))) {
                return null;
            }
            kinds[i] = kind;
            longs[i] = plain.as(type, value);
        }
        return result;
    }

    /** Reads values of up to eight digits and nothing else, and returns the place of the first other. */
    private int parseCounts(Column texts, int from, byte kind) {
        byte[] bytes = texts.bytes();
        int[] starts = texts.starts();
        int[] ends = texts.ends();
        for (int i = from; i < texts.size(); i++) {
            int length = ends[i] - starts[i];
            long word = Bytes.getLong(bytes, starts[i], length);
            if (texts.kinds()[i] != kind
                    || length == 0
                    || Digits.count(word) != length
                    || (length > 1 && (byte) word == '0')) {
                return i;
            }
            result.kinds()[i] = Column.NUMBER;
            result.longs()[i] = Digits.value(word, length);
        }
        return texts.size();
    }

    private boolean fitsDecimal(boolean untyped) {
        boolean scaleFits = plain.scale == 0 || plain.scale == type.scale() || (!untyped && plain.scale < type.scale());
        return scaleFits && plain.wholeDigits <= type.size() - type.scale();
    }
}
