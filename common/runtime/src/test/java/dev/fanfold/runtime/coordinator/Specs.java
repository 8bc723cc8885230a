package dev.fanfold.runtime.coordinator;

import dev.fanfold.protocol.JobSpec;
import dev.fanfold.protocol.OutputSpec;
import dev.fanfold.protocol.Parallelism;
import dev.fanfold.protocol.Policy;
import dev.fanfold.protocol.ReadOptions;
import java.net.URI;
import java.util.List;
import java.util.Map;

/** Job specs for tests in which no engine reads them. */
final class Specs {
    private Specs() {}

    static JobSpec named(String name, int priority) {
        return of(name, null, new Policy(4, null, null, priority));
    }

    static JobSpec of(String name, OutputSpec output, Policy policy) {
        return new JobSpec(
                "job",
                name,
                Map.of(),
                URI.create("file:///"),
                List.of(),
                List.of(),
                List.of(),
                ReadOptions.DEFAULT,
                output,
                Parallelism.DEFAULT,
                policy);
    }
}
