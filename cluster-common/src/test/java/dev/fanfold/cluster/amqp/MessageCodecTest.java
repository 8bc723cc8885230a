package dev.fanfold.cluster.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanfold.protocol.FailureKind;
import dev.fanfold.protocol.PlanSummary;
import dev.fanfold.protocol.TaskOutput;
import dev.fanfold.protocol.TaskResult;
import dev.fanfold.protocol.message.AttemptId;
import dev.fanfold.protocol.message.Report;
import dev.fanfold.protocol.message.Stop;
import dev.fanfold.protocol.message.TaskMessage;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MessageCodecTest {
    private static final AttemptId ATTEMPT = new AttemptId("j1", 1, 2, 3);
    private static final URI PLACE = URI.create("file:///data/caf%E9");
    private static final TaskOutput OUTPUT =
            new TaskOutput(PLACE, 1L << 40, -1, 3, null, Map.of("é\n", 1L), List.of("\0"), PLACE);

    private static final List<TaskResult> RESULTS = List.of(
            new TaskResult.Planned(
                    OUTPUT,
                    new PlanSummary(
                            List.of(new PlanSummary.Stage("map", 2, List.of(1))),
                            true,
                            false,
                            1,
                            2,
                            List.of(),
                            null,
                            null)),
            new TaskResult.Completed(OUTPUT),
            new TaskResult.Failed(FailureKind.USER_CODE, "half a pair: \ud83d", null, null),
            new TaskResult.LostInput(1, 2, 3, "gone"),
            new TaskResult.Stopped());

    private static final List<Report> REPORTS = List.of(
            new Report.Started(ATTEMPT, "w"),
            new Report.Finished(ATTEMPT, "w", new TaskResult.Stopped(), 5),
            new Report.Redelivered(ATTEMPT, "w"),
            new Report.ManifestLost(ATTEMPT, "w", "why"),
            new Report.Heartbeat("w", 2, null, List.of(new Report.Held(ATTEMPT, true, 0.25, "a.txt"))),
            new Report.Left("w"),
            new Report.Echo(Long.MIN_VALUE, 7));

    @Test
    void everyKindOfMessageComesBackAsItWasSent() throws Exception {
        assertThat(REPORTS).<Class<?>>extracting(Object::getClass).containsOnly(Report.class.getPermittedSubclasses());
        assertThat(RESULTS)
                .<Class<?>>extracting(Object::getClass)
                .containsOnly(TaskResult.class.getPermittedSubclasses());
        List<Object> messages = new ArrayList<>(REPORTS);
        RESULTS.forEach(result -> messages.add(new Report.Finished(ATTEMPT, "w", result, 1)));
        messages.add(new TaskMessage(ATTEMPT, PLACE, 4, true, null, Duration.ofMinutes(10)));
        messages.add(new Stop(List.of(ATTEMPT)));
        messages.add(new StorageNotice(PLACE, PLACE));

        for (Object message : messages) {
            assertThat(MessageCodec.decode(
                            MessageCodec.CONTENT_TYPE,
                            MessageCodec.typeOf(message),
                            MessageCodec.encode(message),
                            Object.class))
                    .isEqualTo(message);
        }
    }

    @Test
    void formatOneStaysReadableAndMayGainFields() throws Exception {
        String body = """
                {"attempt": {"jobId": "j1", "stage": 1, "task": 2, "version": 3}, "worker": "w", "later": [1],
                 "result": {"outcome": "failed", "kind": "TIMEOUT", "message": "slow"}, "runMillis": 9}""";

        assertThat(MessageCodec.decode(
                        "application/vnd.fanfold.v1+json", "finished", body.getBytes(UTF_8), Report.class))
                .isEqualTo(new Report.Finished(
                        ATTEMPT, "w", new TaskResult.Failed(FailureKind.TIMEOUT, "slow", null, null), 9));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            application/vnd.fanfold.v2+json | left             | {"worker": "w"}
                                            | left             | {"worker": "w"}
            application/vnd.fanfold.v1+json |                  | {"worker": "w"}
            application/vnd.fanfold.v1+json | java.lang.String | "w"
            application/vnd.fanfold.v1+json | stop             | {"attempts": []}
            application/vnd.fanfold.v1+json | left             | {"worker"
            application/vnd.fanfold.v1+json | left             | null
            application/vnd.fanfold.v1+json | left             | {}
            application/vnd.fanfold.v1+json | left             | {"worker": null}
            application/vnd.fanfold.v1+json | echo             | {"sender": 1}
            application/vnd.fanfold.v1+json | heartbeat        | {"worker": "w", "slots": 1, "held": [null]}
            """)
    void whatIsNotAWholeReportIsUndecodable(String contentType, String type, String body) {
        assertThatThrownBy(() -> MessageCodec.decode(contentType, type, body.getBytes(UTF_8), Report.class))
                .isInstanceOf(MessageCodec.UndecodableException.class);
    }
}
