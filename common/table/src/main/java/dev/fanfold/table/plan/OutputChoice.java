package dev.fanfold.table.plan;

import dev.fanfold.api.Counter;
import dev.fanfold.api.Flow;
import dev.fanfold.api.Mapper;
import dev.fanfold.api.Plan;
import dev.fanfold.api.Table;
import dev.fanfold.api.UsageException;
import dev.fanfold.api.unstable.Hooks;
import dev.fanfold.api.unstable.write.Parts;
import dev.fanfold.table.batch.Form;
import dev.fanfold.table.schema.Survey;
import dev.fanfold.table.value.Field;
import dev.fanfold.table.write.OutputFormat;
import dev.fanfold.table.write.Shape;
import dev.fanfold.table.write.TableWriter;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a user has said of how rows are written.
 *
 * @param format null for that of the input
 * @param partitions the columns whose values make the folders
 */
public record OutputChoice(@Nullable OutputFormat format, List<String> partitions, boolean guardsFormulas) {
    private static final String GUARDED = "Note: texts given a leading ' so that no spreadsheet runs them";
    private static final String UNGUARDED =
            "Note: texts that a spreadsheet would run as formulas, written as they are (see --guard-formulas)";

    public boolean isPartitioned() {
        return !partitions.isEmpty();
    }

    /** Standard output takes the rows of Parquet files as CSV. */
    public OutputFormat formatFor(Form first, Hooks hooks) {
        if (format != null) {
            return format;
        }
        return switch (first.format()) {
            case JSONL -> OutputFormat.JSONL;
            case PARQUET -> hooks.writesStream() ? OutputFormat.CSV : OutputFormat.PARQUET;
            default -> first.delimiter() == '\t' ? OutputFormat.TSV : OutputFormat.CSV;
        };
    }

    /** Returns how much of the columns a format needs to know. */
    public static Survey.Depth depthFor(OutputFormat written) {
        return switch (written) {
            case CSV, TSV -> Survey.Depth.NAMES;
            case JSONL -> Survey.Depth.MISSING_TYPES;
            case PARQUET -> Survey.Depth.TYPES;
        };
    }

    /** Returns the shape of some fields. Unless a format is chosen, CSV keeps its delimiter, its decimal mark and its lack of a header. */
    public Shape shape(List<Field> fields, Form first, Plan plan) {
        OutputFormat written = formatFor(first, Hooks.of(plan));
        if (fields.isEmpty()
                && isPartitioned()
                && written != OutputFormat.JSONL
                && first.format() != Table.Format.JSONL) {
            throw new UsageException("--partition-by takes every column, which leaves none for the files.");
        }
        Counter formulas =
                amount -> plan.counter(guardsFormulas ? GUARDED : UNGUARDED).add(amount);
        Shape shape = Shape.of(
                written, format == null ? first.delimiter() : written.delimiter(), fields, guardsFormulas, formulas);
        shape = format == null ? shape.withDecimalMark(first.decimalMark()) : shape;
        return first.named() && !shape.isLines() ? shape : shape.withHeader(null);
    }

    /** Ends a job with a step that passes rows to its task's writer. The shape is asked for inside that task. */
    public <T> void write(Plan plan, Flow<T> flow, Supplier<Shape> shape, Mapper<? super T, TableWriter> step) {
        Hooks hooks = Hooks.of(plan);
        Function<Parts, TableWriter> newWriter =
                parts -> new TableWriter(shape.get(), parts, "", isPartitioned() ? hooks.newGrouper() : null);
        hooks.write(flow, new WritingStep<>(step, newWriter, TableWriter::finish));
    }
}
