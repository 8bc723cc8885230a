package dev.fanfold.jobs.sort;

import static dev.fanfold.api.Codec.NONE;
import static dev.fanfold.api.Codec.TEXT;

import dev.fanfold.api.Flow;
import dev.fanfold.api.Job;
import dev.fanfold.api.None;
import dev.fanfold.api.Pairs;
import dev.fanfold.api.Plan;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.describe.Arguments;
import dev.fanfold.jobs.keys.KeyOrder;
import dev.fanfold.jobs.keys.KeySpec;
import java.util.ArrayList;
import java.util.List;

/** Sorts lines as GNU sort does in the C locale, unless columns make it a {@link RowSort}. Each line crosses the shuffle once, in the key or as the value. */
public final class Sort implements Job {
    @Override
    public void define(Plan plan) {
        Arguments arguments = Arguments.of(plan);
        if (arguments.has(SortOptions.BY)) {
            RowSort.define(plan, arguments);
            return;
        }
        boolean trim = arguments.get(SortOptions.IGNORE_BLANKS);
        KeySpec.Options global = new KeySpec.Options(
                arguments.get(SortOptions.NUMERIC),
                arguments.get(SortOptions.REVERSE),
                arguments.get(SortOptions.IGNORE_CASE),
                trim,
                trim);
        KeyOrder order = new KeyOrder(keys(arguments, global), arguments.find(SortOptions.FIELD_SEPARATOR));
        boolean unique = arguments.get(SortOptions.UNIQUE);

        Flow<Text> lines = plan.rawLines();
        if (order.isEmpty() && !global.reverse() && !unique) {
            lines.map(TEXT, NONE, (line, out) -> out.emit(line, None.NONE))
                    .sorted()
                    .write();
        } else if (!order.isEmpty() && (unique || arguments.get(SortOptions.STABLE))) {
            keepTiesInInputOrder(lines, order, unique);
        } else {
            breakTiesByLine(lines, order, global.reverse(), unique);
        }
    }

    private static void keepTiesInInputOrder(Flow<Text> lines, KeyOrder order, boolean unique) {
        TextBuilder key = new TextBuilder();
        Pairs<Text, Text> pairs = lines.map(
                TEXT,
                TEXT,
                (line, out) -> out.emit(order.append(line, key.clear()).text(), line));
        if (unique) {
            pairs.sorted()
                    .groups()
                    .map(
                            TEXT,
                            (group, out) -> out.emit(group.values().iterator().next()))
                    .write();
        } else {
            pairs.sorted()
                    .entries()
                    .map(TEXT, (pair, out) -> out.emit(pair.value()))
                    .write();
        }
    }

    private static void breakTiesByLine(Flow<Text> lines, KeyOrder order, boolean reverse, boolean unique) {
        LineKeys keys = new LineKeys(order, reverse);
        Pairs<Text, None> pairs = lines.map(TEXT, NONE, (line, out) -> out.emit(keys.encode(line), None.NONE));
        if (unique) {
            pairs.sorted()
                    .groups()
                    .map(TEXT, (group, out) -> out.emit(keys.decode(group.key())))
                    .write();
        } else {
            pairs.sorted()
                    .entries()
                    .map(TEXT, (pair, out) -> out.emit(keys.decode(pair.key())))
                    .write();
        }
    }

    private static List<KeySpec> keys(Arguments arguments, KeySpec.Options global) {
        List<KeySpec> keys = new ArrayList<>();
        for (String spec : arguments.all(SortOptions.KEY)) {
            keys.add(KeySpec.parse(spec, global));
        }
        if (keys.isEmpty() && global.isLoose()) {
            keys.add(KeySpec.leadingFields(KeySpec.END_OF_LINE, global));
        }
        return keys;
    }
}
