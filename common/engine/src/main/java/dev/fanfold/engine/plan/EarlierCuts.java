package dev.fanfold.engine.plan;

import static java.util.Objects.requireNonNull;

import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.KeyHash;
import dev.fanfold.engine.input.Slice;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The tasks of one stage in the run that a job resumes, and which of them the input still has whole. */
final class EarlierCuts {
    private static final long SEED = 0x452821E638D01377L;

    private final SliceCodec codec = new SliceCodec();
    private final List<Piece> pieces = new ArrayList<>();
    private final Map<Long, List<Piece>> piecesByFile = new HashMap<>();
    private final BitSet brokenTasks = new BitSet();

    /** One slice of an earlier task. */
    static final class Piece {
        final int task;
        final long from;
        final long to;
        boolean endsTask;

        /** Its file's place in today's listing, and that file as it is planned today. */
        private long ordinal = -1;

        private @Nullable Slice file;

        private Piece(int task, long from, long to) {
            this.task = task;
            this.from = from;
            this.to = to;
        }

        Slice slice() {
            return requireNonNull(file).part(from, to);
        }
    }

    /** With {@code anyOrder}, a task's files need not be neighbours. */
    EarlierCuts(StoredPlan earlier, int stage, Listing listing, boolean anyOrder) {
        for (int task = 0; task < earlier.tasks(stage); task++) {
            readTask(earlier, stage, task);
        }
        long[] ordinal = {0};
        listing.replay((key, value) -> {
            List<Piece> ofFile = piecesByFile.getOrDefault(idOf(value), List.of());
            boolean known = !ofFile.isEmpty()
                    && ofFile.get(0).ordinal < 0
                    && ofFile.get(ofFile.size() - 1).to == SliceCodec.bytes(key);
            for (int i = 0; known && i < ofFile.size(); i++) {
                ofFile.get(i).ordinal = ordinal[0];
                ofFile.get(i).file = codec.read(key, value);
            }
            ordinal[0]++;
        });
        for (int i = 0; i < pieces.size(); i++) {
            Piece piece = pieces.get(i);
            if (piece.ordinal < 0 || (!anyOrder && !piece.endsTask && pieces.get(i + 1).ordinal != piece.ordinal + 1)) {
                brokenTasks.set(piece.task);
            }
        }
    }

    /** Returns how the file at this place of the listing was cut, or nothing if it is new or has changed. */
    List<Piece> of(long ordinal, Text encodedFile) {
        List<Piece> ofFile = piecesByFile.getOrDefault(idOf(encodedFile), List.of());
        return ofFile.isEmpty() || ofFile.get(0).ordinal != ordinal ? List.of() : ofFile;
    }

    boolean isInWholeTask(Piece piece) {
        return !brokenTasks.get(piece.task);
    }

    /** Returns the pieces of the tasks that are whole, in the earlier order. */
    List<Piece> ofWholeTasks() {
        return pieces.stream().filter(this::isInWholeTask).toList();
    }

    private void readTask(StoredPlan earlier, int stage, int task) {
        earlier.copyTask(stage, task, (key, value) -> {
            long from = SliceCodec.from(key);
            Piece piece = new Piece(task, from, from + SliceCodec.bytes(key));
            List<Piece> ofFile = piecesByFile.computeIfAbsent(idOf(value), id -> new ArrayList<>(1));
            // Of a file that is named twice, only the first reading is known again.
            if (ofFile.isEmpty() ? from == 0 : from > 0 && ofFile.get(ofFile.size() - 1).to == from) {
                ofFile.add(piece);
            }
            pieces.add(piece);
        });
        if (!pieces.isEmpty()) {
            pieces.get(pieces.size() - 1).endsTask = true;
        }
    }

    private long idOf(Text encodedFile) {
        return KeyHash.of(codec.fileState(encodedFile), SEED);
    }
}
