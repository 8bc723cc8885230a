package example;

import static dev.fanfold.api.Codec.STRING;

import dev.fanfold.api.Job;
import dev.fanfold.api.PairEmitter;
import dev.fanfold.api.Plan;
import java.util.regex.Pattern;

/** Word count as the MapReduce paper has it: {@code map(fileName, contents)} and {@code reduce(key, values)}. */
public final class ClassicWordCount implements Job {
    private static final Pattern WORD = Pattern.compile("\\p{L}+");

    @Override
    public void define(Plan plan) {
        plan.files()
                .map(STRING, STRING, (file, out) -> map(file.name(), file.contents(), out))
                .reduce(STRING, ClassicWordCount::reduce)
                .write();
    }

    @SuppressWarnings("UnusedVariable") // Word count has no use for the name, but an index would.
    private static void map(String fileName, String contents, PairEmitter<String, String> out) {
        WORD.matcher(contents).results().forEach(word -> out.emit(word.group(), "1"));
    }

    @SuppressWarnings("UnusedVariable")
    private static String reduce(String word, Iterable<String> counts) {
        long total = 0;
        for (String count : counts) {
            total += Long.parseLong(count);
        }
        return Long.toString(total);
    }
}
