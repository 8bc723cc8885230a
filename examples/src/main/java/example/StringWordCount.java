package example;

import static dev.fanfold.api.Codec.STRING;

import dev.fanfold.api.Job;
import dev.fanfold.api.LongEmitter;
import dev.fanfold.api.Plan;

/** Word count on plain strings, with a combiner. */
public final class StringWordCount implements Job {
    @Override
    public void define(Plan plan) {
        plan.lines()
                .mapToLong(STRING, StringWordCount::emitWords)
                .combine(Long::sum)
                .write();
    }

    private static void emitWords(String line, LongEmitter<String> out) {
        int start = 0;
        for (int i = 0, next; i <= line.length(); i = next) {
            int character = i < line.length() ? line.codePointAt(i) : ' ';
            next = i + Character.charCount(character);
            if (!Character.isLetter(character)) {
                if (i > start) {
                    out.emit(line.substring(start, i), 1);
                }
                start = next;
            }
        }
    }
}
