package dev.fanfold.table.plan;

import dev.fanfold.api.Flow;
import dev.fanfold.api.Mapper;
import dev.fanfold.api.Plan;
import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.Hooks;
import dev.fanfold.table.write.OutputFormat;
import dev.fanfold.table.write.TableWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Ends a job whose step writes lines, and rows whose columns nobody has declared. */
public final class LooseRows {
    /** Takes borrowed blocks of whole lines that end in LF. Output 0 is the main one, and the named ones follow. */
    public interface Sink {
        void lines(int output, Text wholeLines);

        /** Takes one valid JSON object a line. */
        void rows(int output, Text jsonLines);
    }

    private LooseRows() {}

    /**
     * Runs the step once for each record. What it has written for a record stays, even if it then throws and the record
     * is skipped. An output that gets nothing has no parts.
     */
    public static <T> void write(
            Plan plan, Flow<T> flow, List<String> namedOutputs, OutputChoice choice, Mapper<? super T, Sink> step) {
        Hooks hooks = Hooks.of(plan);
        TableWriter.requireDirectory(hooks, choice.format(), choice.isPartitioned());
        List<String> folders = new ArrayList<>(List.of(""));
        namedOutputs.forEach(name -> folders.add(hooks.outputFolder(name)));
        if (choice.isPartitioned() || (choice.format() != null && choice.format() != OutputFormat.JSONL)) {
            new LooseTables(plan, folders, choice).write(flow, step);
        } else {
            hooks.write(flow, into(parts -> new CopiedBlocks(hooks, parts, folders), step));
        }
    }

    /** A task's sink, which may hold something back. */
    interface TaskSink extends Sink {
        void finish() throws IOException;
    }

    /** Returns a step that writes to a sink, which is made of the task's own emitter. */
    static <T, O> Mapper<T, O> into(Function<O, TaskSink> newSink, Mapper<? super T, Sink> step) {
        return new WritingStep<>(step, newSink, TaskSink::finish);
    }
}
