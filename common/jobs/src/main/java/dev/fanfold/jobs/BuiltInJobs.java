package dev.fanfold.jobs;

import dev.fanfold.api.Job;
import dev.fanfold.api.JobCatalog;
import dev.fanfold.jobs.checksum.Checksum;
import dev.fanfold.jobs.each.Each;
import dev.fanfold.jobs.grep.Grep;
import dev.fanfold.jobs.groupby.GroupBy;
import dev.fanfold.jobs.sort.Sort;
import dev.fanfold.jobs.stream.Stream;
import dev.fanfold.jobs.words.Index;
import dev.fanfold.jobs.words.WordCount;
import java.util.List;

/** The built-in jobs by name. A run loads only the one that it asks for. */
public final class BuiltInJobs implements JobCatalog {
    @Override
    public List<String> names() {
        return List.of("wordcount", "index", "sort", "grep", "groupby", "checksum", "stream", "each");
    }

    @Override
    public Job create(String name) {
        return switch (name) {
            case "wordcount" -> new WordCount();
            case "index" -> new Index();
            case "sort" -> new Sort();
            case "grep" -> new Grep();
            case "groupby" -> new GroupBy();
            case "checksum" -> new Checksum();
            case "stream" -> new Stream();
            case "each" -> new Each();
            default -> throw new IllegalArgumentException(name);
        };
    }
}
