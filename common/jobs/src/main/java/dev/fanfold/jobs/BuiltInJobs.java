package dev.fanfold.jobs;

import dev.fanfold.api.unstable.describe.JobCatalog;
import dev.fanfold.api.unstable.describe.JobDescription;
import dev.fanfold.jobs.checksum.Checksum;
import dev.fanfold.jobs.convert.Convert;
import dev.fanfold.jobs.dedupe.DedupeOptions;
import dev.fanfold.jobs.each.EachOptions;
import dev.fanfold.jobs.grep.Grep;
import dev.fanfold.jobs.groupby.GroupByOptions;
import dev.fanfold.jobs.join.JoinOptions;
import dev.fanfold.jobs.python.PythonOptions;
import dev.fanfold.jobs.shuffle.Shuffle;
import dev.fanfold.jobs.sort.SortOptions;
import dev.fanfold.jobs.stream.StreamOptions;
import dev.fanfold.jobs.words.Index;
import dev.fanfold.jobs.words.WordCount;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The built-in jobs by name. A run loads only the one that it asks for. */
public final class BuiltInJobs implements JobCatalog {
    private final Map<String, Supplier<JobDescription>> jobs = new LinkedHashMap<>();

    /** A method reference, unlike a lambda, would load its class at once. */
    public BuiltInJobs() {
        jobs.put("wordcount", () -> WordCount.describe());
        jobs.put("index", () -> Index.describe());
        jobs.put("sort", () -> SortOptions.describe());
        jobs.put("grep", () -> Grep.describe());
        jobs.put("groupby", () -> GroupByOptions.describe());
        jobs.put("convert", () -> Convert.describe());
        jobs.put("join", () -> JoinOptions.describe());
        jobs.put("dedupe", () -> DedupeOptions.describe());
        jobs.put("shuffle", () -> Shuffle.describe());
        jobs.put("checksum", () -> Checksum.describe());
        jobs.put("stream", () -> StreamOptions.describe());
        jobs.put("each", () -> EachOptions.describe());
        jobs.put("python", () -> PythonOptions.describe());
    }

    @Override
    public List<String> names() {
        return List.copyOf(jobs.keySet());
    }

    @Override
    public @Nullable JobDescription find(String name) {
        Supplier<JobDescription> job = jobs.get(name);
        return job == null ? null : job.get();
    }
}
