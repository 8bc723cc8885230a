package dev.fanfold.jobs.words;

import dev.fanfold.api.Codec;
import dev.fanfold.api.Emitter;
import dev.fanfold.api.Group;
import dev.fanfold.api.InputFile;
import dev.fanfold.api.Job;
import dev.fanfold.api.Mapper;
import dev.fanfold.api.Plan;
import dev.fanfold.api.Task;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Writes {@code word N file,file,...} for each word: the files that hold it, sorted by name. */
public final class Index implements Job {
    @Override
    public void define(Plan plan) {
        long[] file = new long[1];
        plan.passages()
                .mapToTally(Codec.TEXT, 1, (passage, out) -> {
                    file[0] = plan.task().file().ordinal();
                    for (Text word : passage.words()) {
                        out.emit(word, file);
                    }
                })
                // Sightings in one file fold into one; those in different files stay apart.
                .combine((into, intoAt, next, nextAt) -> into[intoAt] == next[nextAt])
                .groups()
                .map(Codec.TEXT, new Entries(plan.task()))
                .write();
    }

    /** Turns a word's file ordinals into its line. */
    private static final class Entries implements Mapper<Group<Text, long[]>, Emitter<Text>> {
        private final Task task;
        private final TextBuilder line = new TextBuilder();
        private Text[] sortedNames = {};
        private int[] rankByOrdinal = {};
        private int[] ranks = new int[16];

        Entries(Task task) {
            this.task = task;
        }

        @Override
        public void map(Group<Text, long[]> word, Emitter<Text> out) {
            if (sortedNames.length == 0) {
                rankFiles();
            }
            int count = 0;
            for (long[] file : word.values()) {
                if (count == ranks.length) {
                    ranks = Arrays.copyOf(ranks, 2 * count);
                }
                ranks[count++] = rankByOrdinal[(int) file[0]];
            }
            count = sortDistinct(count);
            line.clear().append(word.key()).append(' ').append(count);
            for (int i = 0; i < count; i++) {
                line.append(i == 0 ? ' ' : ',').append(sortedNames[ranks[i]]);
            }
            out.emit(line.text());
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
