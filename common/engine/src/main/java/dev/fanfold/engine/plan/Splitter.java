package dev.fanfold.engine.plan;

import dev.fanfold.api.Text;
import dev.fanfold.engine.input.ReadAhead;
import dev.fanfold.engine.input.Slice;
import dev.fanfold.engine.shuffle.RunFileWriter;
import dev.fanfold.protocol.RefusedException;
import java.util.List;

/** Shares one input among tasks, in order: it cuts large files and packs small ones. Each task is a partition. */
final class Splitter {
    private static final int MAX_TASKS = 1_000_000;

    private final FileProbe probe;
    private final RunFileWriter plan;
    private final long splitBytes;
    private final long fileWeight;
    private final long wholeFileBytes;

    /** A task may run over by this much to spare the next one a scrap. */
    private final long slack;

    private final SliceCodec codec = new SliceCodec();
    private int tasks;
    private long filled;

    Splitter(FileProbe probe, RunFileWriter plan, long splitBytes, long fileWeight, long wholeFileBytes) {
        this.probe = probe;
        this.plan = plan;
        this.splitBytes = splitBytes;
        this.fileWeight = fileWeight;
        this.wholeFileBytes = wholeFileBytes;
        this.slack = splitBytes / 32;
    }

    /** Makes tasks of about {@code splitBytes}, and returns how many. */
    int bySize(Listing listing) {
        try (ReadAhead ahead = new ReadAhead(probe.resources(), false)) {
            listing.replay((key, value) -> {
                if (ahead.isIdle() && !mayCut(SliceCodec.bytes(key))) {
                    add(key, value);
                    return;
                }
                Text ownKey = key.copy();
                Text ownValue = value.copy();
                Runnable adding = () -> add(ownKey, ownValue);
                if (mayCut(SliceCodec.bytes(key))) {
                    ahead.add(codec.read(key, value).part(0, 0), adding);
                } else {
                    ahead.add(adding);
                }
            });
            ahead.finish();
        }
        return finish();
    }

    /** As {@link #bySize}, but repeats each earlier task whose files are unchanged. With {@code anyOrder}, those go first. */
    int asEarlier(Listing listing, EarlierCuts earlier, boolean anyOrder) {
        if (anyOrder) {
            earlier.ofWholeTasks().forEach(this::repeat);
        }
        long[] ordinal = {0};
        listing.replay((key, value) -> {
            List<EarlierCuts.Piece> pieces = earlier.of(ordinal[0]++, value);
            if (pieces.isEmpty()) {
                add(key, value);
            }
            for (EarlierCuts.Piece piece : pieces) {
                if (!earlier.isInWholeTask(piece)) {
                    codec.write(piece.slice(), plan);
                    fill(piece.slice().bytes() + fileWeight);
                } else if (!anyOrder) {
                    repeat(piece);
                }
            }
        });
        return finish();
    }

    /** Makes tasks of so many lines of one file, and returns how many. */
    int byLines(Listing listing, int linesPerTask) {
        listing.replay((key, value) -> probe.cutByLines(codec.read(key, value), linesPerTask, slice -> {
            codec.write(slice, plan);
            endTask();
        }));
        return finish();
    }

    private void add(Text key, Text value) {
        long size = SliceCodec.bytes(key);
        if (mayCut(size) && filled + size > splitBytes + slack) {
            Slice file = codec.read(key, value);
            if (probe.canShare(file)) {
                cut(file);
                return;
            }
        }
        if (filled > 0 && filled + size / 2 > splitBytes) {
            endTask();
        }
        plan.put(key, value);
        fill(size + fileWeight);
    }

    private boolean mayCut(long size) {
        return size > Math.max(wholeFileBytes, splitBytes / 8);
    }

    private void repeat(EarlierCuts.Piece piece) {
        if (filled > 0) {
            endTask();
        }
        codec.write(piece.slice(), plan);
        if (piece.endsTask) {
            endTask();
        }
    }

    private void cut(Slice file) {
        for (long from = 0, to; from < file.to(); from = to) {
            long room = splitBytes - filled;
            to = file.to() - from <= room + slack ? file.to() : from + room;
            codec.write(file.part(from, to), plan);
            fill(to - from + (to == file.to() ? fileWeight : 0));
        }
    }

    private void fill(long weight) {
        filled += weight;
        if (filled >= splitBytes - slack) {
            endTask();
        }
    }

    private void endTask() {
        if (++tasks > MAX_TASKS) {
            throw new RefusedException("The input makes more than " + MAX_TASKS + " tasks. Raise --split-size.");
        }
        plan.endPartition();
        filled = 0;
    }

    private int finish() {
        if (filled > 0 || tasks == 0) {
            endTask();
        }
        return tasks;
    }
}
