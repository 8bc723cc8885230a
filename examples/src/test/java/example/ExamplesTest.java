package example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.fanfold.api.Job;
import dev.fanfold.runtime.local.LocalJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExamplesTest {
    private static final String TEXT = "to be, or not\nto be: to é";

    @Test
    void theWordCountsAgree() {
        for (Job job : List.of(new ClassicWordCount(), new StringWordCount(), new TextWordCount())) {
            assertEquals(
                    List.of("be 2", "not 1", "or 1", "to 3", "é 1"),
                    LocalJob.of(job).text(TEXT).run().lines());
        }
    }

    @Test
    void topWordsBreaksTiesByWord() {
        assertEquals(
                List.of("3 to", "2 be", "1 not"),
                LocalJob.of(new TopWords()).text(TEXT).param("top", "3").run().lines());
    }

    @Test
    void eventsOfUnknownUsersAreLeftOut() {
        LocalJob.Result result = LocalJob.of(new BytesByPlan())
                .input("events", Path.of("data/events.csv"))
                .input("users", Path.of("data/users.csv"))
                .run();

        assertEquals(List.of("free 20", "team 112"), result.lines());
    }

    @Test
    void aLongGapStartsAVisit() {
        LocalJob.Result result =
                LocalJob.of(new Visits()).input(Path.of("data/clicks.jsonl")).run();

        assertEquals(List.of("u1 1000 60 2 /", "u1 9000 0 1 /pricing", "u2 1500 0 1 /docs"), result.lines());
        assertEquals(2, result.counter("users"));
    }

    @Test
    void packagesAreReadBackFromTheirSections(@TempDir Path directory) throws IOException {
        Path out = directory.resolve("out");
        LocalJob.Result result = LocalJob.of(new PackagesBySection())
                .input(Path.of("data/packages.csv"))
                .output(out)
                .run();
        Job list = plan -> plan.parquet(PackagesBySection.Pkg.class)
                .map(pkg -> pkg.section() + " " + pkg.name() + " " + pkg.size())
                .write();

        assertEquals(List.of(), result.lines());
        assertEquals(
                List.of("editors vim 3650", "editors ed 108", "libs libc6 12987"),
                LocalJob.of(list).input(out.resolve("packages")).run().lines());
        assertEquals(
                List.of("{\"name\":\"nano\",\"why\":\"no size\"}"),
                Files.readAllLines(out.resolve("rejects/mr-out-0.jsonl")));
    }
}
