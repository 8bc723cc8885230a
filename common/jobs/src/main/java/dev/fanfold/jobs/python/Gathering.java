package dev.fanfold.jobs.python;

import dev.fanfold.api.PairEmitter;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.Hooks;
import org.jspecify.annotations.Nullable;

/**
 * Turns an interpreter's frames into pairs of the shuffle. Strings with the value 1 are the commonest pairs by far, and
 * the engine's table counts them several times as fast as Python can. They come before a task's other pairs.
 */
final class Gathering {
    private final Hooks hooks;
    private final Text key = new Text();
    private final Text value = new Text();
    private Hooks.@Nullable KeyCounter counter;

    Gathering(Hooks hooks) {
        this.hooks = hooks;
    }

    void accept(Frame frame, PairEmitter<Text, Text> out) {
        if (frame.kind() == Frame.ONES) {
            counter = counter != null ? counter : newCounter(frame.item(0, key).byteAt(0), out);
            count(frame.item(1, value), counter);
            return;
        }
        finish();
        for (int i = 0, pairs = frame.count() / 2; i < pairs; i++) {
            out.emit(frame.item(i, key), frame.item(pairs + i, value));
        }
    }

    void finish() {
        if (counter != null) {
            counter.drain();
            counter = null;
        }
    }

    private void count(Text strings, Hooks.KeyCounter into) {
        int from = 0;
        for (int end; (end = strings.indexOf((byte) 0, from)) >= 0; from = end + 1) {
            into.add(key.set(strings, from, end));
        }
        into.add(key.set(strings, from, strings.length()));
    }

    /** It has the memory in which the interpreter would otherwise gather them. */
    private Hooks.KeyCounter newCounter(byte kind, PairEmitter<Text, Text> out) {
        TextBuilder ordered = new TextBuilder();
        TextBuilder chunk = new TextBuilder();
        return hooks.newKeyCounter(
                hooks.memoryBytes() / 2,
                (string, count) -> out.emit(
                        ordered.clear().appendByte(kind).append(string).text(), Chunks.ofOnes(count, chunk.clear())));
    }
}
