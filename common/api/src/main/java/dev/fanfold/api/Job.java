package dev.fanfold.api;

/**
 * A MapReduce job. It needs a constructor without arguments.
 *
 * <pre>{@code
 * public final class WordCount implements Job {
 *     public void define(Plan plan) {
 *         plan.text()
 *             .mapToLong(Codec.TEXT, (line, out) -> { for (Text word : line.words()) out.emit(word, 1); })
 *             .combine(Long::sum)
 *             .write();
 *     }
 * }
 * }</pre>
 */
@FunctionalInterface
public interface Job {
    /**
     * Describes the job's steps, which end in one {@code write}. Every task calls this again and must get the same
     * steps. What the call creates belongs to that task and its one thread, so lambdas may share and reuse it freely.
     */
    void define(Plan plan);
}
