package dev.fanfold.jobs.words;

import dev.fanfold.api.Codec;
import dev.fanfold.api.Job;
import dev.fanfold.api.Plan;
import dev.fanfold.api.unstable.Hooks;
import dev.fanfold.api.unstable.describe.JobDescription;

/** Writes {@code word count} for each word. */
public final class WordCount implements Job {
    public static JobDescription describe() {
        return JobDescription.of("wordcount", "Count each word.", WordCount::new)
                .examples("books", "'logs/*.gz' -o counts")
                .build();
    }

    @Override
    public void define(Plan plan) {
        Hooks.of(plan).allowAnyOrder();
        WordColumn words = new WordColumn();
        plan.passages()
                .mapToTally(Codec.TEXT, 1, (passage, out) -> {
                    for (words.start(passage); words.next(); ) {
                        words.fold(out, WordCount::count);
                    }
                })
                .combine(WordCount::add)
                .write();
    }

    private static void count(long[] tallies, int[] places, int from, int count) {
        for (int i = 0; i < count; i++) {
            tallies[places[i]]++;
        }
    }

    private static boolean add(long[] into, int intoAt, long[] next, int nextAt) {
        into[intoAt] += next[nextAt];
        return true;
    }
}
