package dev.fanfold.jobs.python;

import dev.fanfold.api.Codec;
import dev.fanfold.api.Flow;
import dev.fanfold.api.Job;
import dev.fanfold.api.Mapper;
import dev.fanfold.api.Pairs;
import dev.fanfold.api.Plan;
import dev.fanfold.api.Table;
import dev.fanfold.api.Text;
import dev.fanfold.api.UsageException;
import dev.fanfold.api.unstable.Hooks;
import dev.fanfold.api.unstable.describe.Arguments;
import dev.fanfold.jobs.rows.RowOptions;
import dev.fanfold.table.batch.Batch;
import dev.fanfold.table.plan.LooseRows;
import dev.fanfold.table.plan.OutputChoice;
import dev.fanfold.table.query.Leeway;
import dev.fanfold.table.query.PlainText;
import dev.fanfold.table.query.Query;
import dev.fanfold.table.read.BatchFormat;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** Makes a stage of the engine for each stage of a script. The engine reads, sorts and writes, and Python does the rest. */
public final class PythonJob implements Job {
    private static final String NO_RESULT =
            "Hint: a result is what the job yields, and not what it prints. Bytes that it yielded";

    @Override
    public void define(Plan plan) {
        Interpreter interpreter = Interpreter.of(plan);
        Outline outline = interpreter.outline();
        Hooks hooks = Hooks.of(plan);
        // The interpreter gathers pairs in the other half.
        hooks.keepHalfOfMemory();
        OutputChoice choice = RowOptions.output(Arguments.of(plan));
        List<Stage<?>> stage = new ArrayList<>();
        outline.inputs()
                .forEach((name, reads) ->
                        stage.add(read(plan, name, reads, new Conversation(plan, interpreter, 0, name))));
        for (int number = 1; number <= outline.shuffles(); number++) {
            List<Pairs<Text, Text>> shuffles = new ArrayList<>();
            stage.forEach(each -> shuffles.add(each.shuffle(hooks)));
            if (number == outline.shuffles() && hooks.writesStream()) {
                // One reducer keeps the keys in order, even if a stage that finds the columns comes after it.
                shuffles.forEach(pairs -> pairs.first(Long.MAX_VALUE));
            }
            stage.clear();
            stage.add(new Stage<>(
                    hooks.merge(shuffles), Conversation::sendChunks, new Conversation(plan, interpreter, number, "")));
        }
        stage.get(0).write(plan, outline.outputs(), choice);
    }

    private static Stage<?> read(Plan plan, String input, Outline.Reads reads, Conversation conversation) {
        return switch (reads) {
            case LINES ->
                new Stage<>(
                        batches(
                                plan,
                                input,
                                Query.of(Table.of(List.of(PlainText.COLUMN)))
                                        .with(Leeway.of(PlainText.ALL, false, false))),
                        Conversation::sendLines,
                        conversation);
            case ROWS ->
                new Stage<>(
                        batches(plan, input, RowOptions.query(Arguments.of(plan), List.of())),
                        Conversation::sendRows,
                        conversation);
            case FILES -> new Stage<>(plan.input(input).files(), Conversation::sendFile, conversation);
        };
    }

    private static Flow<Batch> batches(Plan plan, String input, Query query) {
        return Hooks.of(plan).read(input, new BatchFormat(() -> query, plan::counter));
    }

    /** Sends one record of the engine's. */
    @FunctionalInterface
    private interface Sender<T> {
        void send(Conversation conversation, T record) throws IOException, InterruptedException;
    }

    /** What a stage reads, on its way through the interpreter. */
    private record Stage<T>(Flow<T> flow, Sender<T> sender, Conversation conversation) {
        Pairs<Text, Text> shuffle(Hooks hooks) {
            Gathering gathering = new Gathering(hooks);
            return flow.map(Codec.TEXT, Codec.TEXT, step(gathering::accept, gathering::finish));
        }

        void write(Plan plan, List<String> outputs, OutputChoice choice) {
            Text block = new Text();
            plan.onSetUp(() -> plan.counter(NO_RESULT).add(0));
            LooseRows.write(
                    plan,
                    flow,
                    outputs,
                    choice,
                    step(
                            (Frame result, LooseRows.Sink out) -> {
                                int output = Integer.parseInt(result.string(0));
                                plan.counter(NO_RESULT)
                                        .add(result.item(1, block).length());
                                if (result.kind() == Frame.LINES
                                        && outputs.isEmpty()
                                        && (choice.format() != null || choice.isPartitioned())) {
                                    throw new UsageException(
                                            "--output-format and --partition-by write rows, so the job must yield dicts, as in yield {\"word\": word, \"count\": count}.");
                                }
                                if (result.kind() == Frame.ROWS) {
                                    out.rows(output, block);
                                } else {
                                    out.lines(output, block);
                                }
                            },
                            () -> {}));
        }

        private <O> Mapper<T, O> step(BiConsumer<Frame, O> receiver, Runnable atEnd) {
            return new Mapper<>() {
                @Override
                public void map(T record, O out) throws IOException, InterruptedException {
                    conversation.answerTo(frame -> receiver.accept(frame, out));
                    sender.send(conversation, record);
                }

                @Override
                public void finish(O out) throws IOException, InterruptedException {
                    conversation.finish();
                    atEnd.run();
                }
            };
        }
    }
}
