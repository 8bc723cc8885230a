package dev.fanfold.runtime.worker;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.engine.task.TaskControl;
import dev.fanfold.protocol.TaskResult;
import dev.fanfold.protocol.message.AttemptId;
import dev.fanfold.protocol.message.TaskMessage;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LeftoversTest {
    private final Leftovers leftovers = new Leftovers();
    private final long start = System.nanoTime();

    @Test
    void aTaskThatIgnoresAStopHasAFewSecondsMoreToEnd() {
        AttemptId attempt = new AttemptId("a", 1, 0, 1);
        Execution execution = new Execution(
                new TaskMessage(attempt, URI.create("file:///m"), 1, false, null, null), new TaskControl());
        leftovers.abandon(execution);

        assertThat(check(List.of(), 4)).isEmpty();
        assertThat(check(List.of(), 600)).contains("Attempt a/1-0#1 does not stop.");

        execution.run(TaskResult.Stopped::new, new WorkerListener() {});
        assertThat(check(List.of(), 601)).isEmpty();
    }

    @Test
    void aStrayThatComputesIsNotPutUpWith() {
        Thread stray = Thread.currentThread();
        assertThat(check(List.of(stray), 5)).isEmpty();
        long before = Threads.cpuNanos(stray);
        while (Threads.cpuNanos(stray) - before < SECONDS.toNanos(1) / 8) {
            Thread.onSpinWait();
        }

        assertThat(check(List.of(stray), 10)).get().asString().contains("a thread of its runs on");
    }

    @Test
    void idleStraysArePutUpWithUntilTheyAreMany() {
        List<Thread> strays = Stream.generate(Thread::new).limit(201).toList();

        assertThat(check(strays.subList(0, 200), 5)).isEmpty();
        assertThat(check(strays, 10)).isEmpty();
        assertThat(check(strays, 15)).contains("Jobs that have ended have left 201 threads.");
    }

    private Optional<String> check(List<Thread> strays, long seconds) {
        return leftovers.check(strays, start + SECONDS.toNanos(seconds));
    }
}
