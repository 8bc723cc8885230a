package dev.fanfold.jobs.words;

import dev.fanfold.api.Codec;
import dev.fanfold.api.Job;
import dev.fanfold.api.Plan;
import dev.fanfold.api.Text;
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
        plan.passages()
                .mapToLong(Codec.TEXT, (passage, out) -> {
                    for (Text word : passage.words()) {
                        out.emit(word, 1);
                    }
                })
                .combine(Long::sum)
                .write();
    }
}
