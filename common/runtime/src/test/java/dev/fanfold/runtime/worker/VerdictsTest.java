package dev.fanfold.runtime.worker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.engine.task.TaskControl;
import dev.fanfold.protocol.message.AttemptId;
import dev.fanfold.protocol.message.Report;
import dev.fanfold.protocol.message.TaskMessage;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VerdictsTest {
    /** A held attempt is its job's letter, with ! if it runs alone and ? if it still waits. Jobs a and b have run here. */
    @ParameterizedTest
    @CsvSource(textBlock = """
            # harm, held, process, verdicts
            heap,   a b,  clean,   a SUSPECT b SUSPECT
            heap,   a,    clean,   a SUSPECT
            heap,   a a,  clean,   a CROWD a CROWD
            heap,   a a,  shared,  a SUSPECT a SUSPECT
            heap,   b? a!, clean,  a CULPRIT b null
            heap,   a!,   shared,  a SUSPECT
            heap,   b?,   clean,   b null
            heap,   a,    local,   a CULPRIT
            exit,   a a,  clean,   a SUSPECT a SUSPECT
            exit,   a!,   clean,   a CULPRIT
            a,      b a,  shared,  a CULPRIT b null
            a,      b!,   shared,  a CULPRIT b null
            """)
    void onlyAJobThatNothingElseCanHaveHarmedIsACulprit(String cause, String held, String process, String expected) {
        Harm harm = cause.equals("heap")
                ? new Harm.OutOfMemory("Java heap space")
                : new Harm.Exit("System.exit", cause.equals("exit") ? null : cause, "");
        List<Execution> executions = new ArrayList<>();
        for (String word : held.split(" ", -1)) {
            AttemptId attempt = new AttemptId(word.substring(0, 1), 1, executions.size(), 1);
            TaskMessage message = new TaskMessage(attempt, URI.create("file:///m"), 2, word.endsWith("!"), null, null);
            Execution execution = new Execution(message, new TaskControl());
            if (!word.endsWith("?")) {
                execution.markStarted();
            }
            executions.add(execution);
        }

        List<Report> reports = new Verdicts("A", harm, !process.equals("local"), job -> process.equals("clean"))
                .on(executions, List.of(new AttemptId("a", 0, 0, 1), new AttemptId("b", 0, 0, 1)));

        assertThat(reports.stream()
                        .map(Report.Finished.class::cast)
                        .map(report -> report.attempt().jobId() + " " + report.blame())
                        .collect(Collectors.joining(" ")))
                .isEqualTo(expected);
    }
}
