package dev.fanfold.jobs.join;

import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.Hooks;
import dev.fanfold.table.batch.Batch;
import dev.fanfold.table.key.KeyColumn;
import dev.fanfold.table.schema.Survey;
import dev.fanfold.table.value.Messages;
import org.jspecify.annotations.Nullable;

/**
 * Makes the keys of either side. Texts match as texts. If either side has typed a column's values as numbers or as
 * times, they match by value, so that the text {@code 5.0} finds the integer 5.
 */
final class JoinKeys {
    private final Hooks hooks;
    private final KeyColumn[] columns;
    private final KeyColumn.Order[] orders;
    private final TextBuilder key = new TextBuilder();

    JoinKeys(Hooks hooks, Survey left, Survey right, int count) {
        this.hooks = hooks;
        columns = new KeyColumn[count];
        orders = new KeyColumn.Order[count];
        for (int i = 0; i < count; i++) {
            orders[i] = orderOf(left.keyClasses(i) | right.keyClasses(i));
            columns[i] = new KeyColumn(orders[i], true);
        }
    }

    /** Starts on a batch whose first columns are the keys, and may drop rows from it. */
    void start(Batch batch) {
        for (int i = 0; i < columns.length; i++) {
            KeyColumn.Order needed = orders[i] == KeyColumn.Order.NUMBER
                    ? orders[i]
                    : orderOf(KeyColumn.classify(batch, batch.column(i), false));
            if (needed != KeyColumn.Order.TEXT && needed != orders[i]) {
                throw hooks.wrongGuess("The column "
                        + Messages.quote(batch.column(i).field().name()) + " has another type than in its first rows.");
            }
            columns[i].start(batch, batch.column(i));
        }
        batch.dropRejected();
    }

    /** Returns a row's key, borrowed until the next, or null if a column has no value: such a row matches nothing. */
    @Nullable
    Text of(int row) {
        key.clear();
        for (KeyColumn column : columns) {
            KeyColumn.Outcome outcome = column.append(row, key);
            if (outcome == KeyColumn.Outcome.NULL) {
                return null;
            }
            if (outcome == KeyColumn.Outcome.MISFIT) {
                column.appendAsText(row, key);
            }
        }
        return key.text();
    }

    private static KeyColumn.Order orderOf(int classes) {
        if ((classes & KeyColumn.TYPED_NUMBERS) != 0) {
            return KeyColumn.Order.NUMBER;
        }
        return (classes & KeyColumn.TYPED_TIMES) != 0 ? KeyColumn.Order.TIME : KeyColumn.Order.TEXT;
    }
}
