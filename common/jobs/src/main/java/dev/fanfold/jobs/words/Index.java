package dev.fanfold.jobs.words;

import dev.fanfold.api.Codec;
import dev.fanfold.api.Emitter;
import dev.fanfold.api.Group;
import dev.fanfold.api.InputFile;
import dev.fanfold.api.Job;
import dev.fanfold.api.Mapper;
import dev.fanfold.api.PairEmitter;
import dev.fanfold.api.Plan;
import dev.fanfold.api.Task;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.TallyColumns;
import dev.fanfold.api.unstable.describe.JobDescription;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Writes {@code word N file,file,...} for each word: the files that hold it, sorted by name. */
public final class Index implements Job {
    private static final int FILES_PER_SET = Integer.SIZE;

    public static JobDescription describe() {
        return JobDescription.of("index", "List the files that hold each word.", Index::new)
                .examples("books -o index")
                .build();
    }

    @Override
    public void define(Plan plan) {
        plan.passages()
                .mapToTally(Codec.TEXT, 1, new Sightings(plan.task()))
                .combine(Index::tryUnite)
                .groups()
                .map(Codec.TEXT, new Entries(plan.task()))
                .write();
    }

    /** Returns a set of neighbouring files that holds one: their first ordinal, then a bit for each of 32. */
    private static long setOf(int ordinal) {
        int place = ordinal % FILES_PER_SET;
        return (long) (ordinal - place) << FILES_PER_SET | 1L << place;
    }

    private static int firstOrdinal(long set) {
        return (int) (set >>> FILES_PER_SET);
    }

    private static boolean tryUnite(long[] into, int intoAt, long[] next, int nextAt) {
        boolean neighbours = firstOrdinal(into[intoAt]) == firstOrdinal(next[nextAt]);
        if (neighbours) {
            into[intoAt] |= next[nextAt];
        }
        return neighbours;
    }

    /** Adds a passage's file to the set of each of its words. */
    private static final class Sightings implements Mapper<Text, PairEmitter<Text, long[]>>, TallyColumns.Fold {
        private final Task task;
        private final WordColumn words = new WordColumn();
        private final Text word = new Text();
        private final long[] file = new long[1];

        /** The words of a round whose sets are of other files. */
        private final BitSet apart = new BitSet();

        Sightings(Task task) {
            this.task = task;
        }

        @Override
        public void map(Text passage, PairEmitter<Text, long[]> out) {
            file[0] = setOf(task.file().ordinal());
            for (words.start(passage); words.next(); apart.clear()) {
                words.fold(out, this);
                for (int i = -1; (i = apart.nextSetBit(i + 1)) >= 0; ) {
                    out.emit(words.word(i, word), file);
                }
            }
        }

        @Override
        public void into(long[] sets, int[] places, int from, int count) {
            long own = file[0];
            for (int i = 0; i < count; i++) {
                long set = sets[places[i]];
                if (firstOrdinal(set) == firstOrdinal(own) || set == 0) {
                    sets[places[i]] = set | own;
                } else {
                    apart.set(from + i);
                }
            }
        }
    }

    /** Turns a word's sets of files into its line. */
    private static final class Entries implements Mapper<Group<Text, long[]>, Emitter<Text>> {
        private final Task task;
        private final TextBuilder line = new TextBuilder();
        private Text[] sortedNames = {};
        private int[] rankByOrdinal = {};
        private int[] ranks = new int[2 * FILES_PER_SET];

        Entries(Task task) {
            this.task = task;
        }

        @Override
        public void map(Group<Text, long[]> word, Emitter<Text> out) {
            if (sortedNames.length == 0) {
                rankFiles();
            }
            int count = 0;
            for (long[] set : word.values()) {
                count = addRanks(set[0], count);
            }
            count = sortDistinct(count);
            line.clear().append(word.key()).append(' ').append(count);
            for (int i = 0; i < count; i++) {
                line.append(i == 0 ? ' ' : ',').append(sortedNames[ranks[i]]);
            }
            out.emit(line.text());
        }

        private int addRanks(long set, int countBefore) {
            int count = countBefore;
            if (count + FILES_PER_SET > ranks.length) {
                ranks = Arrays.copyOf(ranks, 2 * ranks.length);
            }
            for (int files = (int) set; files != 0; files &= files - 1) {
                ranks[count++] = rankByOrdinal[firstOrdinal(set) + Integer.numberOfTrailingZeros(files)];
            }
            return count;
        }

        /** A file that is given twice has two ordinals and one rank. */
        private void rankFiles() {
            List<InputFile> files = task.allFiles();
            Set<Text> names = new TreeSet<>();
            files.forEach(file -> names.add(file.name()));
            sortedNames = names.toArray(new Text[0]);
            rankByOrdinal = new int[files.size()];
            Arrays.setAll(
                    rankByOrdinal,
                    i -> Arrays.binarySearch(sortedNames, files.get(i).name()));
        }

        private int sortDistinct(int count) {
            Arrays.sort(ranks, 0, count);
            int distinct = 0;
            for (int i = 0; i < count; i++) {
                if (i == 0 || ranks[i] != ranks[distinct - 1]) {
                    ranks[distinct++] = ranks[i];
                }
            }
            return distinct;
        }
    }
}
