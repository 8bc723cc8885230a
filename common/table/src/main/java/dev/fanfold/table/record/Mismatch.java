package dev.fanfold.table.record;

import dev.fanfold.table.value.Messages;
import java.util.Arrays;

/** Says why a row makes no record. */
final class Mismatch extends Exception {
    private static final long serialVersionUID = 1;

    Mismatch(String cause) {
        super(cause, null, false, false);
    }

    static Mismatch of(String value, String column, JavaType type) {
        String expected = type.kind() == Kind.ENUM
                ? "is none of " + Arrays.toString(type.plain().getEnumConstants())
                : "cannot be read as " + type.simpleName();
        String hint = type.kind().isTime() ? " Dates and times must follow ISO 8601." : "";
        return new Mismatch(
                Messages.quote(value) + " in the column " + Messages.quote(column) + " " + expected + "." + hint);
    }

    static Mismatch empty(String column, JavaType type) {
        return new Mismatch("the column " + Messages.quote(column) + " is empty or missing, which " + type.simpleName()
                + " cannot be. Check its spelling, or give the component a boxed type or an Optional.");
    }

    String reason() {
        return String.valueOf(getMessage());
    }
}
