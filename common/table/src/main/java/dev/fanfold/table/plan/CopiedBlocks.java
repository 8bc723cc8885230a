package dev.fanfold.table.plan;

import dev.fanfold.api.OrderedLongs;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.Hooks;
import dev.fanfold.api.unstable.write.Parts;
import dev.fanfold.table.write.OutputFormat;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Writes one task's lines and JSON rows as they are. The main output's go straight to its parts. The others wait in one
 * sorter until the task ends, so neither memory nor open files grow with their number.
 */
final class CopiedBlocks implements LooseRows.TaskSink {
    private final Hooks hooks;
    private final Parts parts;
    private final List<String> folders;
    private final BitSet hasRows = new BitSet();
    private final TextBuilder key = new TextBuilder();
    private Hooks.@Nullable Grouper sorter;
    private Parts.@Nullable Lines open;
    private int openOutput;

    CopiedBlocks(Hooks hooks, Parts parts, List<String> folders) {
        this.hooks = hooks;
        this.parts = parts;
        this.folders = folders;
    }

    @Override
    public void lines(int output, Text wholeLines) {
        if (Objects.checkIndex(output, folders.size()) == 0) {
            copy(output, wholeLines);
            return;
        }
        if (sorter == null) {
            sorter = hooks.newGrouper();
        }
        sorter.put(OrderedLongs.append(output, key.clear()).text(), wholeLines);
    }

    @Override
    public void rows(int output, Text jsonLines) {
        if (output == 0 && open != null && !hasRows.get(output)) {
            open.changeSuffix(OutputFormat.JSONL.suffix());
        }
        hasRows.set(output);
        lines(output, jsonLines);
    }

    @Override
    public void finish() {
        if (sorter != null) {
            sorter.drain((output, block) -> copy((int) OrderedLongs.read(output, 0), block));
        }
        finishFolder();
    }

    private void copy(int output, Text block) {
        if (open == null || output != openOutput) {
            finishFolder();
            open = parts.lines(folders.get(output), hasRows.get(output) ? OutputFormat.JSONL.suffix() : "", null);
            openOutput = output;
        }
        open.buffer().append(block);
        open.endBlock();
    }

    private void finishFolder() {
        if (open != null) {
            open.finish();
        }
    }
}
