package dev.fanfold.jobs.python;

import dev.fanfold.api.Cursor;
import dev.fanfold.api.Plan;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.TextFile;
import dev.fanfold.api.unstable.Hooks;
import dev.fanfold.table.batch.Batch;
import dev.fanfold.table.plan.JsonRows;
import dev.fanfold.table.value.Column;
import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One task's exchange with its interpreter, which begins with the first record. */
final class Conversation implements Interpreter.Listener {

    private final Plan plan;
    private final Interpreter interpreter;
    private final int stage;
    private final String input;
    private final Pace pace;
    private final JsonRows jsonRows = new JsonRows();
    private final Text item = new Text();
    private Consumer<Frame> results = frame -> {};
    private boolean started;

    /** Where the last frame's records are from. */
    private @Nullable Batch batch;

    private int firstRow;
    private String file = "";

    /** @param stage how many shuffles come before it */
    Conversation(Plan plan, Interpreter interpreter, int stage, String input) {
        this.plan = plan;
        this.interpreter = interpreter;
        this.stage = stage;
        this.input = input;
        pace = interpreter.pace(stage, input);
    }

    /** Names who takes the frames of pairs, lines and rows. */
    void answerTo(Consumer<Frame> receiver) {
        results = receiver;
    }

    void sendLines(Batch lines) throws IOException, InterruptedException {
        Column column = lines.values(lines.column(0));
        lines.dropRejected();
        sendBatch(lines, Frame.LINES, (content, from, to) -> {
            for (int row = from; row < to; row++) {
                column.get(row, item);
                (row == from ? content : content.appendByte('\n')).append(item);
            }
        });
    }

    void sendRows(Batch rows) throws IOException, InterruptedException {
        jsonRows.start(rows);
        sendBatch(rows, Frame.ROWS, (content, from, to) -> {
            for (int row = from; row < to; row++) {
                content.appendByte(row == from ? '[' : ',').append(jsonRows.row(row));
            }
            content.appendByte(']');
        });
    }

    /** A file that is skipped sends nothing back, so the engine takes back nothing that earlier files gave. */
    void sendFile(TextFile whole) throws IOException, InterruptedException {
        start();
        file = whole.name();
        interpreter.request(Frame.FILE).add(file).add(whole.contents());
        interpreter.send(this);
    }

    void sendChunks(Cursor<Text, Text> sorted) throws IOException, InterruptedException {
        for (Chunks chunks = new Chunks(sorted); chunks.hasMore(); ) {
            start();
            sendTimed(chunks.fill(interpreter.request(Frame.CHUNKS), pace.records()));
        }
    }

    void finish() throws IOException, InterruptedException {
        if (started) {
            batch = null;
            file = "";
            interpreter.request(Frame.END);
            interpreter.send(this);
            interpreter.process().awaitPrinting(plan);
        }
    }

    @Override
    public void accept(Frame answer) {
        plan.task().keepAlive();
        if (answer.kind() == Frame.COUNTERS) {
            for (int i = 0; i < answer.count(); i += 2) {
                plan.counter(answer.string(i)).add(Long.parseLong(answer.string(i + 1)));
            }
        } else if (answer.kind() == Frame.SKIPPED) {
            skip(Integer.parseInt(answer.string(0)), interpreter.process().hideSecrets(answer.string(1)));
        } else {
            results.accept(answer);
        }
    }

    @Override
    public String place(int record) {
        return batch != null && record >= 0 ? batch.place(firstRow + record) : file;
    }

    private void skip(int record, String cause) {
        if (batch != null) {
            batch.reject(firstRow + record, cause);
        } else {
            plan.task().reject(cause);
        }
    }

    private void sendBatch(Batch next, byte kind, Joiner joiner) throws IOException, InterruptedException {
        batch = next;
        Text name = next.source().file().name();
        file = name.toString();
        for (int from = 0, to; from < next.size(); from = to) {
            start();
            firstRow = from;
            to = Math.min(next.size(), from + pace.records());
            Frame frame = interpreter.request(kind).add(name);
            joiner.append(frame.content(), from, to);
            frame.endItem();
            sendTimed(to - from);
        }
    }

    private void sendTimed(int records) throws IOException, InterruptedException {
        long began = System.nanoTime();
        interpreter.send(this);
        pace.observe(records, System.nanoTime() - began);
        plan.task().keepAlive();
    }

    private void start() throws IOException, InterruptedException {
        if (!started) {
            started = true;
            Hooks hooks = Hooks.of(plan);
            interpreter.process().printTo(plan);
            interpreter
                    .request(Frame.START)
                    .add(Integer.toString(stage))
                    .add(input)
                    .add(hooks.skipsBadRecords() ? "skip" : "")
                    .add(Long.toString(hooks.memoryBytes() / 2));
            interpreter.send(this);
        }
    }

    /** Appends some rows of a batch as one item. */
    @FunctionalInterface
    private interface Joiner {
        void append(TextBuilder content, int from, int to);
    }
}
