package dev.fanfold.table.plan;

import dev.fanfold.api.Codec;
import dev.fanfold.api.Flow;
import dev.fanfold.api.Mapper;
import dev.fanfold.api.Pair;
import dev.fanfold.api.PairEmitter;
import dev.fanfold.api.Plan;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.Hooks;
import dev.fanfold.api.unstable.write.Parts;
import dev.fanfold.table.batch.Form;
import dev.fanfold.table.read.RowBlocks;
import dev.fanfold.table.schema.Schema;
import dev.fanfold.table.write.Shape;
import dev.fanfold.table.write.TableWriter;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes {@link LooseRows} in a form that needs the columns of all rows before the first. The step's tasks survey what
 * they write. Each sends its blocks to one task of the last stage, neighbours to the same or the next, and its surveys
 * to all of them. A key's values keep the order of the tasks, so both rows and columns do. A key is one number:
 *
 * <pre>
 * the last stage's task (32 bits) | the output (31 bits) | 0 for a survey, 1 for a block
 * </pre>
 */
final class LooseTables {
    /** Small blocks are gathered up to this size, since each costs a pair and at least one batch. */
    private static final int BLOCK_BYTES = 32 << 10;

    private static final int SURVEY = 0;
    private static final int BLOCK = 1;

    private final Plan plan;
    private final Hooks hooks;
    private final List<String> folders;
    private final OutputChoice choice;

    LooseTables(Plan plan, List<String> folders, OutputChoice choice) {
        this.plan = plan;
        this.hooks = Hooks.of(plan);
        this.folders = folders;
        this.choice = choice;
    }

    <T> void write(Flow<T> flow, Mapper<? super T, LooseRows.Sink> step) {
        Mapper<T, PairEmitter<Long, Text>> surveying = LooseRows.into(Sender::new, step);
        Flow<Pair<Long, Text>> pairs = flow.map(Codec.LONG, Codec.TEXT, surveying)
                .partitionBy((key, tasks) -> (int) (key >>> Integer.SIZE))
                .entries();
        hooks.nameLastStage("write");
        hooks.write(pairs, new Receiver());
    }

    private static long key(long task, int output, int kind) {
        return task << Integer.SIZE | (long) output << 1 | kind;
    }

    /** One task of the step's stage. */
    private final class Sender implements LooseRows.TaskSink {
        private final PairEmitter<Long, Text> out;
        private final int receivers = plan.task().parts();
        private final long receiver = (long) plan.task().index() * receivers / hooks.stageTasks();
        private final RowBlocks reader = new RowBlocks(LooseSurvey.query(choice), null, cause -> {});
        private final Map<Integer, Gathered> outputs = new TreeMap<>();

        private record Gathered(LooseSurvey survey, TextBuilder lines) {}

        Sender(PairEmitter<Long, Text> out) {
            this.out = out;
        }

        @Override
        public void lines(int output, Text wholeLines) {
            gather(output, false, wholeLines);
        }

        @Override
        public void rows(int output, Text jsonLines) {
            gather(output, true, jsonLines);
        }

        @Override
        public void finish() throws IOException {
            for (Map.Entry<Integer, Gathered> output : outputs.entrySet()) {
                flush(output.getKey(), output.getValue());
                Text survey = Text.of(output.getValue().survey().toBytes());
                for (int task = 0; task < receivers; task++) {
                    out.emit(key(task, output.getKey(), SURVEY), survey);
                }
            }
        }

        private void gather(int output, boolean rows, Text block) {
            Gathered gathered = outputs.computeIfAbsent(
                    output, number -> new Gathered(new LooseSurvey(folders.get(number), choice), new TextBuilder()));
            gathered.survey().note(rows);
            if (gathered.lines().length() + block.length() > BLOCK_BYTES) {
                flush(output, gathered);
            }
            if (block.length() > BLOCK_BYTES) {
                send(output, gathered.survey(), block);
            } else {
                gathered.lines().append(block);
            }
        }

        private void flush(int output, Gathered gathered) {
            if (gathered.lines().length() > 0) {
                send(output, gathered.survey(), gathered.lines().text());
                gathered.lines().clear();
            }
        }

        private void send(int output, LooseSurvey survey, Text block) {
            if (survey.hasRows()) {
                reader.read(block, survey::add);
            }
            out.emit(key(receiver, output, BLOCK), block);
        }
    }

    /** One task of the last stage, which gets one output after another. */
    private final class Receiver implements Mapper<Pair<Long, Text>, Parts> {
        private @Nullable LooseSurvey survey;
        private @Nullable Blocks blocks;
        private int output = -1;

        /** Writes the blocks of one output. */
        private record Blocks(Consumer<Text> writer, Runnable ending) {}

        @Override
        public void map(Pair<Long, Text> pair, Parts parts) {
            int low = pair.key().intValue();
            if (survey == null || low >>> 1 != output) {
                finish(parts);
                output = low >>> 1;
                survey = new LooseSurvey(folders.get(output), choice);
            }
            if ((low & BLOCK) == 0) {
                survey.add(pair.value());
                return;
            }
            if (blocks == null) {
                blocks = survey.hasRows() ? table(survey, parts) : lines(parts);
            }
            blocks.writer().accept(pair.value());
        }

        @Override
        public void finish(Parts parts) {
            if (blocks != null) {
                blocks.ending().run();
                blocks = null;
            }
        }

        private Blocks lines(Parts parts) {
            CopiedBlocks copies = new CopiedBlocks(hooks, parts, List.of(folders.get(output)));
            return new Blocks(block -> copies.lines(0, block), copies::finish);
        }

        private Blocks table(LooseSurvey all, Parts parts) {
            Schema schema = all.schema(hooks);
            Shape shape = choice.shape(schema.fields(), Form.JSON_LINES, plan);
            boolean partitioned = choice.isPartitioned();
            BatchEncoder encoder =
                    new BatchEncoder(schema, shape, 0, partitioned ? choice.partitions() : null, 0, true);
            Hooks.Grouper byFolder = partitioned ? hooks.newGrouper() : null;
            TableWriter writer = new TableWriter(shape, parts, folders.get(output), byFolder);
            RowBlocks rows = new RowBlocks(
                    LooseSurvey.query(choice),
                    plan::counter,
                    cause -> plan.task().reject("a row of " + all.name() + " is " + cause));
            return new Blocks(block -> rows.read(block, batch -> encoder.write(batch, writer)), () -> {
                writer.finish();
                if (byFolder != null) {
                    byFolder.close();
                }
            });
        }
    }
}
