package dev.fanfold.scheduler;

import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The jobs that have not ended, and what they hold: a name, a request key, an output directory. */
final class LiveJobs {
    private final Map<String, Job> byId = new LinkedHashMap<>();
    private final Map<String, Job> byName = new HashMap<>();
    private final Map<String, Job> byRequestKey = new HashMap<>();
    private final NavigableMap<String, Job> byOutput = new TreeMap<>();

    void add(Job job) {
        byId.put(job.id, job);
        index(byName, job.spec.name(), job);
        index(byRequestKey, job.requestKey, job);
        index(byOutput, job.outputKey, job);
    }

    private static void index(Map<String, Job> index, @Nullable String key, Job job) {
        if (key != null) {
            index.put(key, job);
        }
    }

    void remove(Job job) {
        byId.remove(job.id);
        byName.remove(job.spec.name(), job);
        byRequestKey.remove(job.requestKey, job);
        if (job.outputKey != null) {
            byOutput.remove(job.outputKey, job);
        }
    }

    @Nullable
    Job get(String id) {
        return byId.get(id);
    }

    @Nullable
    Job submittedAs(@Nullable String name, @Nullable String requestKey) {
        Job requested = byRequestKey.get(requestKey);
        return requested != null ? requested : byName.get(name);
    }

    /** Returns a job whose output is this directory, lies in it or holds it. Held directories never nest. */
    @Nullable
    Job holding(String outputKey) {
        Map.Entry<String, Job> above = byOutput.floorEntry(outputKey);
        if (above != null && outputKey.startsWith(above.getKey())) {
            return above.getValue();
        }
        Map.Entry<String, Job> below = byOutput.higherEntry(outputKey);
        return below != null && below.getKey().startsWith(outputKey) ? below.getValue() : null;
    }

    Collection<Job> all() {
        return byId.values();
    }
}
