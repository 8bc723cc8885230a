package dev.fanfold.table.plan;

import static java.util.Objects.requireNonNull;

import dev.fanfold.api.Codec;
import dev.fanfold.api.Cursor;
import dev.fanfold.api.Flow;
import dev.fanfold.api.Mapper;
import dev.fanfold.api.None;
import dev.fanfold.api.PairEmitter;
import dev.fanfold.api.Pairs;
import dev.fanfold.api.Plan;
import dev.fanfold.api.Table;
import dev.fanfold.api.unstable.Hooks;
import dev.fanfold.table.batch.Batch;
import dev.fanfold.table.batch.Form;
import dev.fanfold.table.query.ColumnFunction;
import dev.fanfold.table.query.PlainText;
import dev.fanfold.table.query.Query;
import dev.fanfold.table.read.BatchFormat;
import dev.fanfold.table.schema.Schema;
import dev.fanfold.table.schema.Survey;
import dev.fanfold.table.value.Column;
import dev.fanfold.table.value.ColumnNames;
import dev.fanfold.table.value.Messages;
import dev.fanfold.table.value.Type;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One input of a job, read as batches, with what the job must know of all its rows before it writes the first.
 *
 * <p>The first rows nearly always show that, so each task surveys those by itself, and checks its own rows against them
 * as it works. Only if a row does not fit does the job start again, with a stage that surveys every row.
 */
public final class TableInput {
    private static final int SAMPLE_ROWS = 8192;
    private static final int SAMPLE_BYTES = 1 << 20;
    private static final int SAMPLE_FILES = 8;

    private final Plan plan;
    private final Hooks hooks;
    private final String name;
    private final Supplier<Query> query;
    private Hooks.@Nullable WholeInput whole;
    private @Nullable Supplier<Survey.Wants> wants;
    private @Nullable Supplier<Cursor<None, byte[]>> allRows;
    private @Nullable Form firstForm;
    private String firstName = "";
    private Set<String> firstColumns = Set.of();
    private @Nullable Survey survey;

    /** The query is asked for only inside tasks. */
    public TableInput(Plan plan, String name, Supplier<Query> query) {
        this.plan = plan;
        this.hooks = Hooks.of(plan);
        this.name = name;
        this.query = query;
    }

    /** Says what {@link #survey} must tell. It comes before the steps that use that or read beyond their own share, and is asked for only inside tasks. */
    public void want(Supplier<Survey.Wants> wanted) {
        wants = wanted;
        wantFirstForm();
        if (!hooks.mayGuess()) {
            allRows = hooks.share(surveyAllRows());
        }
    }

    /** As {@link #want}, for a job that needs only {@link #firstForm}. */
    public void wantFirstForm() {
        whole = hooks.whole(name);
    }

    public Flow<Batch> batches() {
        return unmixed(hooks.read(name, new BatchFormat(query, plan::counter)));
    }

    /** Reads the same rows once more, and leaves the counting of rows and of bad ones to another pass. */
    public Flow<Batch> batchesAgain() {
        return unmixed(hooks.read(name, new BatchFormat(query, null)));
    }

    /** Reads all of the input in this task. One pass of the job over it must be the one that {@code reports}. */
    public void readAll(boolean reports, Consumer<Batch> action) {
        requireNonNull(whole).read(new BatchFormat(query, reports ? plan::counter : null), batch -> {
            action.accept(batch);
            return true;
        });
    }

    public long storedBytes() {
        return requireNonNull(whole).storedBytes();
    }

    /** Returns the form of the first file that has any columns, or that of plain CSV if there is none. */
    public Form firstForm() {
        if (firstForm == null) {
            firstForm = new Form(Table.Format.CSV, (byte) ',', (byte) '.', true, null, 0);
            requireNonNull(whole).read(new BatchFormat(() -> query.get().unfiltered(), null), batch -> {
                firstForm = batch.file().form();
                firstName = batch.source().file().name().toString();
                firstColumns = firstForm.format() == Table.Format.CSV ? spellings(batch) : Set.of();
                return false;
            });
        }
        return firstForm;
    }

    /** Returns whether the first rows have a column. The table's own columns confirm the header. */
    public boolean has(String column, Table table) {
        List<String> columns = new ArrayList<>(table.columns());
        columns.add(column);
        columns.add(ColumnFunction.innermost(column));
        boolean[] found = {false};
        sample(Query.of(table.withColumns(columns).withSparse(true)), batch -> {
            for (int i = columns.size() - 2; i < columns.size(); i++) {
                Column values = batch.values(batch.column(i));
                found[0] |= values.hasValues()
                        || (i == columns.size() - 1 && values.type().kind() != Type.Kind.DYNAMIC);
            }
            return !found[0];
        });
        return found[0];
    }

    /** Returns what the first rows show, filtered or not, and if the job may not guess also what all rows that pass show. */
    public Survey survey() {
        if (survey == null) {
            Survey seen = newSurvey();
            sample(query.get().unfiltered(), seen::add);
            // While the job is planned, the other stages have not run, and a guess will do.
            if (allRows != null && plan.task().stage() > 0) {
                for (Cursor<None, byte[]> later = allRows.get(); later.next(); ) {
                    seen.add(later.value());
                }
            }
            survey = seen;
        }
        return survey;
    }

    /** Returns the surveyed columns, but for those that some names mean. */
    public Schema schema(List<String> without) {
        return new Schema(survey(), without, hooks::wrongGuess);
    }

    private Survey newSurvey() {
        return new Survey(requireNonNull(wants).get(), query.get().table());
    }

    /** Checks each file, at its empty first batch, against the first file. */
    private Flow<Batch> unmixed(Flow<Batch> batches) {
        return batches.filter(batch -> {
            if (batch.size() == 0 && whole != null) {
                refuseMixture(batch);
            }
            return true;
        });
    }

    private void refuseMixture(Batch batch) {
        Query asked = query.get();
        boolean lines = batch.file().form().isLines();
        if (asked.leeway().lines() != PlainText.NONE && lines != firstForm().isLines()) {
            throw Messages.failure(
                    batch.source(),
                    "this is read as " + (lines ? "lines" : "a table") + ", and " + firstName + " as "
                            + (lines ? "a table" : "lines") + ". Leave one of them out, or add --lines or --format.");
        }
        // The first rows of files without headers would become the names of ever more columns.
        if (asked.wholeRows()
                && !asked.table().sparse()
                && batch.file().form().format() == Table.Format.CSV
                && firstForm().format() == Table.Format.CSV
                && !firstColumns.isEmpty()
                && Collections.disjoint(firstColumns, spellings(batch))) {
            throw Messages.failure(
                    batch.source(),
                    "its header has no column in common with that of " + firstName
                            + ". If the files have no headers, add --no-header. To write the columns of both, add --sparse.");
        }
    }

    private static Set<String> spellings(Batch batch) {
        Set<String> names = new HashSet<>();
        batch.fields()
                .forEach(field -> names.add(ColumnNames.loosely(field.field().name())));
        return names;
    }

    /** Every task sees the same rows here. */
    private void sample(Query asked, Predicate<Batch> wantsMore) {
        int[] rowsAndFiles = {0, 0};
        requireNonNull(whole).read(new BatchFormat(() -> asked, null), batch -> {
            rowsAndFiles[batch.size() > 0 ? 0 : 1] += Math.max(1, batch.size());
            boolean enough = rowsAndFiles[0] >= SAMPLE_ROWS
                    || rowsAndFiles[1] > SAMPLE_FILES
                    || (batch.size() > 0 && batch.offset(0) >= SAMPLE_BYTES);
            return wantsMore.test(batch) && !enough;
        });
    }

    /** One task joins the surveys, so that each later one reads a single pair. */
    private Pairs<None, byte[]> surveyAllRows() {
        Mapper<Batch, PairEmitter<None, byte[]>> surveyor = new Mapper<>() {
            private @Nullable Survey seen;

            @Override
            public void map(Batch batch, PairEmitter<None, byte[]> out) {
                seen = seen != null ? seen : newSurvey();
                if (!seen.add(batch)) {
                    batch.skipRest();
                }
            }

            @Override
            public void finish(PairEmitter<None, byte[]> out) throws IOException {
                if (seen != null) {
                    out.emit(None.NONE, seen.toBytes());
                }
            }
        };
        return batchesAgain()
                .map(Codec.NONE, Codec.BYTES, surveyor)
                .first(Long.MAX_VALUE)
                .groups()
                .map(Codec.NONE, Codec.BYTES, (surveys, out) -> {
                    Survey all = newSurvey();
                    surveys.values().forEach(all::add);
                    out.emit(None.NONE, all.toBytes());
                });
    }
}
