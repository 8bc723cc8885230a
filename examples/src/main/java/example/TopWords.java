package example;

import static dev.fanfold.api.Codec.LONG;
import static dev.fanfold.api.Codec.TEXT;

import dev.fanfold.api.Job;
import dev.fanfold.api.Plan;

/** Writes {@code count word} for the commonest words, in two stages. {@code --param top=N} says how many. */
public final class TopWords implements Job {
    @Override
    public void define(Plan plan) {
        plan.text()
                .mapToLong(TEXT, TextWordCount::emitWords)
                .combine(Long::sum)
                .entries()
                .map(LONG.descending(), TEXT, (word, out) -> out.emit(word.value(), word.key()))
                .sortValues()
                .first(Long.parseLong(plan.param("top", "10")))
                .write();
    }
}
