package dev.fanfold.system.harness;

import static dev.fanfold.system.harness.Waits.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.api.Job;
import dev.fanfold.system.jobs.CuedWordCount;
import dev.fanfold.system.jobs.Cues;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/** The test's end of a job that follows {@link Cues}: it gives the job's tasks orders, and sees which have begun. */
public final class Script {
    private final Path directory;
    private final Path jar;

    public Script(Terminal terminal) throws IOException {
        directory = Files.createTempDirectory(terminal.path("."), "script").normalize();
        Files.createDirectory(directory.resolve(Cues.BEGUN));
        jar = directory.resolve("jobs.jar");
        String jobs = Cues.class.getPackageName().replace('.', '/');
        String[] arguments = {"--create", "--file", jar.toString(), "-C", Checkout.TEST_CLASSES.toString(), jobs};
        assertThat(ToolProvider.findFirst("jar").orElseThrow().run(System.out, System.err, arguments))
                .isZero();
    }

    public Path jar() {
        return jar;
    }

    /** Returns the arguments of {@code fanfold} that run a job under this script. */
    public List<Object> run(Class<? extends Job> job) {
        return List.of("run", job.getName(), "--jar", jar, "--param", Cues.PARAMETER + "=" + directory);
    }

    /** Returns the arguments that count a corpus's words, with a map task for each file. */
    public List<Object> wordCount(Corpus corpus) {
        return List.of(run(CuedWordCount.class), Corpus.TASK_PER_FILE, corpus.directory());
    }

    /** Gives an order to the attempts that a name covers; see {@link Cues}. */
    public Script order(String attempts, String order) throws IOException {
        Path draft = Files.writeString(directory.resolve("draft"), order);
        Files.move(draft, directory.resolve(attempts), StandardCopyOption.ATOMIC_MOVE);
        return this;
    }

    /** Returns the attempts that have begun, of those that a name such as {@code 1} or {@code 1-0} covers. */
    public List<Begun> begun(String attempts) {
        return Trees.names(directory.resolve(Cues.BEGUN)).stream()
                .filter(name -> name.startsWith(attempts + "-"))
                .map(name -> Stream.of(name.split("-", -1))
                        .limit(4)
                        .map(Integer::valueOf)
                        .toList())
                .map(numbers -> new Begun(numbers.get(1), numbers.get(2), numbers.get(3)))
                .toList();
    }

    public List<Begun> awaitBegun(String attempts, int count) {
        return await(count + " attempts at " + attempts).until(() -> begun(attempts), begun -> begun.size() >= count);
    }

    /** An attempt, and the process that ran it. */
    public record Begun(int task, int version, long pid) {}
}
