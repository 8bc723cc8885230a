package example;

import static dev.fanfold.api.Codec.TEXT;

import dev.fanfold.api.Job;
import dev.fanfold.api.LongEmitter;
import dev.fanfold.api.Plan;
import dev.fanfold.api.Text;

/** Word count on borrowed bytes, which allocates nothing for a line or a word. */
public final class TextWordCount implements Job {
    @Override
    public void define(Plan plan) {
        plan.text().mapToLong(TEXT, TextWordCount::emitWords).combine(Long::sum).write();
    }

    static void emitWords(Text line, LongEmitter<Text> out) {
        for (Text word : line.words()) {
            out.emit(word, 1);
        }
    }
}
