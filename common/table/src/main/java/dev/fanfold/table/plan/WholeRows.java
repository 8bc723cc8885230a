package dev.fanfold.table.plan;

import dev.fanfold.api.Flow;
import dev.fanfold.api.Mapper;
import dev.fanfold.api.Plan;
import dev.fanfold.api.unstable.Hooks;
import dev.fanfold.table.batch.Form;
import dev.fanfold.table.query.Query;
import dev.fanfold.table.schema.Schema;
import dev.fanfold.table.schema.Survey;
import dev.fanfold.table.write.OutputFormat;
import dev.fanfold.table.write.Shape;
import dev.fanfold.table.write.TableWriter;
import org.jspecify.annotations.Nullable;

/** The main input's rows on their way to the output, for a job that chooses or orders them and changes none. */
public final class WholeRows {
    private final Plan plan;
    private final Hooks hooks;
    private final OutputChoice choice;
    private final TableInput input;
    private final int keys;
    private @Nullable Schema schema;
    private @Nullable Shape shape;
    private @Nullable BatchEncoder encoder;

    /** The columns of the query's table are the job's keys, which are surveyed too if it {@code ordersByKeys}. */
    public WholeRows(Plan plan, Query query, OutputChoice choice, boolean ordersByKeys) {
        this.plan = plan;
        this.hooks = Hooks.of(plan);
        this.choice = choice;
        TableWriter.requireDirectory(hooks, choice.format(), choice.isPartitioned());
        keys = query.table().columns().size();
        Query routed = query.withMoreColumns(choice.partitions());
        input = new TableInput(plan, Hooks.MAIN, () -> routed);
        input.want(() -> {
            OutputFormat format = choice.formatFor(input.firstForm(), hooks);
            return new Survey.Wants(
                    OutputChoice.depthFor(format),
                    format == OutputFormat.JSONL && !choice.isPartitioned(),
                    ordersByKeys ? keys : 0,
                    true,
                    0);
        });
    }

    public TableInput input() {
        return input;
    }

    /** Returns the task's encoder. */
    public BatchEncoder encoder() {
        if (encoder == null) {
            encoder = new BatchEncoder(
                    schema(), shape(), 0, choice.isPartitioned() ? choice.partitions() : null, keys, true);
        }
        return encoder;
    }

    /** Ends the job with a step that passes rows to the task's writer. */
    public <T> void write(Flow<T> flow, Mapper<? super T, TableWriter> step) {
        choice.write(plan, flow, this::shape, step);
    }

    private Schema schema() {
        if (schema == null) {
            schema = input.schema(choice.partitions());
        }
        return schema;
    }

    /** A header stays as it is written if the columns do. */
    private Shape shape() {
        if (shape == null) {
            Form first = input.firstForm();
            Shape usual = choice.shape(schema().fields(), first, plan);
            boolean unchanged = first.header() != null
                    && usual.format().isDelimited()
                    && usual.delimiter() == first.delimiter()
                    && !choice.guardsFormulas()
                    && first.rawFields() == usual.fields().size()
                    && first.rawFields() == input.survey().names().size();
            shape = unchanged ? usual.withHeader(first.header()) : usual;
        }
        return shape;
    }
}
