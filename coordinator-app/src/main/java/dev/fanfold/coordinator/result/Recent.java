package dev.fanfold.coordinator.result;

import java.io.IOException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/** Remembers the answers that were last used, where working one out reads much. Threads may share it. */
final class Recent<K, V> {
    private static final int MAX_ENTRIES = 2000;

    private final Map<K, V> answers = Collections.synchronizedMap(new LinkedHashMap<>(16, 0.75f, true) {
        @Override
        protected boolean removeEldestEntry(Map.Entry<K, V> eldest) {
            return size() > MAX_ENTRIES;
        }
    });

    /** Works out an answer. */
    @FunctionalInterface
    interface Work<V> {
        V run() throws IOException;
    }

    V get(K key, Work<V> work) throws IOException {
        V answer = answers.get(key);
        if (answer == null) {
            answer = work.run();
            answers.put(key, answer);
        }
        return answer;
    }
}
