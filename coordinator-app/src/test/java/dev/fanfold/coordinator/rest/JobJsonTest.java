package dev.fanfold.coordinator.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanfold.coordinator.job.JobRequest;
import dev.fanfold.protocol.FailureKind;
import dev.fanfold.protocol.RefusedException;
import dev.fanfold.scheduler.status.AttemptTotals;
import dev.fanfold.scheduler.status.Failure;
import dev.fanfold.scheduler.status.JobState;
import dev.fanfold.scheduler.status.JobStatus;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.autoconfigure.json.JsonTest;
import org.springframework.boot.test.json.JacksonTester;
import org.springframework.boot.test.json.JsonContent;
import org.springframework.util.unit.DataSize;

@JsonTest
class JobJsonTest {
    private final JobRequestReader reader = new JobRequestReader(DataSize.ofKilobytes(10));

    @Autowired
    JacksonTester<JobStatus> statuses;

    @Test
    void aStatusHasIsoTimesAndPlainNames() throws IOException {
        JobStatus job = new JobStatus(
                "j1",
                "sort",
                null,
                null,
                JobState.FAILED,
                0,
                URI.create("s3://b/out/"),
                Instant.parse("2026-03-01T12:00:00.123Z"),
                null,
                null,
                0.5,
                List.of(),
                1,
                2,
                Map.of("lines", 3L),
                new AttemptTotals(4, 1, 0, 0, 0, 0),
                List.of(),
                List.of(),
                0,
                Failure.of(FailureKind.BAD_INPUT, "why"));

        JsonContent<JobStatus> json = statuses.write(job);

        assertThat(json).isEqualToJson("""
                {"id": "j1", "name": null, "state": "FAILED", "output": "s3://b/out/", "submittedAt": "2026-03-01T12:00:00.123Z",
                 "counters": {"lines": 3}, "failure": {"kind": "BAD_INPUT", "message": "why"}}""");
        assertThat(statuses.parseObject(json.getJson())).isEqualTo(job);
    }

    @Test
    void theShortFormsMeanWhatTheLongOnesDo() throws IOException {
        JobRequest brief = read("""
                {"job": "groupby", "params": {"by": "user", "top": 3, "count": true}, "inputs": "/a.csv", "output": "/out"}""");
        JobRequest full = read("""
                {"job": "groupby", "params": {"by": ["user"], "top": ["3"], "count": ["true"]},
                 "inputs": [{"path": "/a.csv"}], "output": {"directory": "/out"}}""");

        assertThat(brief).isEqualTo(full);
        assertThat(brief.params()).containsEntry("top", List.of("3"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {"ouput": "/out"}                          | no field 'ouput'. The fields there are files, inputs, jars
            {"policy": {"atempts": 1}}                 | no field 'policy.atempts'
            {"parallelism": {"reducers": 1.5}}         | 'parallelism.reducers' has a value that it cannot take; it takes a whole number
            {"output": {"compression": "rar"}}         | one of [none, gzip, zstd]
            {"policy": {"taskTimeout": "soon"}}        | such as "PT10M"
            {"inputs": ["/a", null]}                   | 'inputs[1]'
            {"params": {"by": null}}                   | 'params.by'
            {"job": "a", "job": "b"}                   | not valid JSON at line 1
            {"job": "a"                                | not valid JSON at line 1
            {"job": "a"} {"job": "b"}                  | one JSON object
            null                                       | one JSON object
            ``                                         | one JSON object
            """)
    void aMistakeIsNamed(String body, String message) {
        assertThatThrownBy(() -> read(body))
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining(message);
    }

    private JobRequest read(String body) throws IOException {
        return reader.read(new ByteArrayInputStream(body.getBytes(UTF_8)));
    }
}
