package example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.fanfold.api.Job;
import dev.fanfold.runtime.local.LocalJob;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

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
}
