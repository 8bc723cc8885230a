package dev.fanfold.table.schema;

import dev.fanfold.table.batch.Batch;
import dev.fanfold.table.batch.FileColumn;
import dev.fanfold.table.batch.Form;
import dev.fanfold.table.value.Column;
import dev.fanfold.table.value.ColumnNames;
import dev.fanfold.table.value.Field;
import dev.fanfold.table.value.Messages;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The columns that an input's rows are written with, as a survey has shown them. It puts each batch's fields in their
 * places, and notices rows that the survey did not foresee.
 */
public final class Schema {
    private final Survey survey;
    private final Function<String, RuntimeException> wrongGuess;
    private final List<Integer> kept = new ArrayList<>();
    private final List<Field> fields = new ArrayList<>();
    private final List<Cast> casts = new ArrayList<>();
    private final List<FileColumn> absent = new ArrayList<>();
    private final List<FileColumn> lastFields = new ArrayList<>();
    private final List<FileColumn> placed = new ArrayList<>();
    private final List<FileColumn> loaded = new ArrayList<>();
    private final List<Column> columns = new ArrayList<>();
    private boolean aligned;
    private int inOrder;

    /** Leaves out the columns that some names mean. */
    public Schema(Survey survey, List<String> without, Function<String, RuntimeException> wrongGuess) {
        this.survey = survey;
        this.wrongGuess = wrongGuess;
        List<String> names = survey.names();
        Set<Integer> dropped = new HashSet<>();
        for (String name : without) {
            List<Integer> places = ColumnNames.find(name, names);
            dropped.addAll(places.size() == 1 ? places : List.of());
        }
        for (int place = 0; place < names.size(); place++) {
            if (!dropped.contains(place)) {
                Survey.Entry entry = survey.entries.get(place);
                kept.add(place);
                fields.add(new Field(entry.name, entry.evidence.type(), entry.required));
                casts.add(new Cast(entry.evidence, survey.plain));
                absent.add(FileColumn.absent(entry.name));
            }
        }
    }

    /** Returns the columns. Their types mean something only if the survey went that deep. */
    public List<Field> fields() {
        return fields;
    }

    /** Returns whether a field's type is one that its values have shown, and not one that files have declared. */
    public boolean isGuessed(int field) {
        return survey.entries.get(kept.get(field)).evidence.isGuessed();
    }

    /** Returns the spelling that the input has for a column's name. */
    public String spelling(String name) {
        List<Integer> places = ColumnNames.find(name, survey.names());
        return places.size() == 1 ? survey.entries.get(places.get(0)).name : name;
    }

    /** Checks a batch's fields, and returns whether its raw rows have just these columns, or as JSON any of them. */
    public boolean start(Batch batch) {
        int raw = batch.file().form().rawFields();
        if (survey.copies(batch)) {
            return true;
        }
        List<FileColumn> given = batch.fields();
        if (!aligned || !given.equals(lastFields)) {
            align(given, batch);
        }
        return kept.size() == survey.entries.size()
                && (raw == Form.ALL || (raw > 0 && raw == kept.size() && inOrder >= raw));
    }

    /** Returns the batch's values as text. This and the next two may drop rows, and lend their result until the next call. */
    public List<Column> texts(Batch batch, byte decimalMark) {
        load(batch, decimalMark);
        for (int i = 0; i < placed.size(); i++) {
            columns.add(batch.text(loaded.get(i)));
        }
        return columns;
    }

    /** Returns the batch's values as text, with the kinds that JSON writes them in. */
    public List<Column> jsonValues(Batch batch) {
        load(batch, (byte) '.');
        for (int i = 0; i < placed.size(); i++) {
            columns.add(fitting(casts.get(i).toJson(batch.text(loaded.get(i))), i));
        }
        return columns;
    }

    /** Returns the batch's values in the types of the {@link #fields}. */
    public List<Column> typed(Batch batch) {
        load(batch, (byte) '.');
        for (int i = 0; i < placed.size(); i++) {
            columns.add(fitting(casts.get(i).toType(batch, loaded.get(i)), i));
        }
        return columns;
    }

    private void load(Batch batch, byte decimalMark) {
        loaded.clear();
        for (int i = 0; i < placed.size(); i++) {
            loaded.add(batch.withMark(placed.get(i), decimalMark));
            batch.values(loaded.get(i));
        }
        batch.dropRejected();
        columns.clear();
    }

    private Column fitting(@Nullable Column column, int place) {
        if (column == null) {
            throw wrongGuess.apply("The column "
                    + Messages.quote(fields.get(place).name()) + " has other values than its first rows.");
        }
        return column;
    }

    private void align(List<FileColumn> given, Batch batch) {
        int[] places = survey.find(given, batch.file().form());
        FileColumn[] byEntry = new FileColumn[survey.entries.size()];
        inOrder = 0;
        for (int i = 0; i < places.length; i++) {
            if (places[i] < 0) {
                throw wrongGuess.apply(
                        "The column " + Messages.quote(given.get(i).field().name()) + " is not in the first rows.");
            }
            byEntry[places[i]] = given.get(i);
            inOrder += places[i] == i && inOrder == i ? 1 : 0;
        }
        placed.clear();
        aligned = !given.isEmpty() || batch.size() > 0;
        for (int i = 0; i < kept.size(); i++) {
            FileColumn column = byEntry[kept.get(i)];
            if (aligned
                    && survey.wants.depth() == Survey.Depth.TYPES
                    && fields.get(i).required()
                    && (column == null || !column.field().required())) {
                throw wrongGuess.apply(
                        "The column " + Messages.quote(fields.get(i).name()) + " may be null in a later file.");
            }
            placed.add(column != null ? column : absent.get(i));
        }
        lastFields.clear();
        lastFields.addAll(given);
    }
}
