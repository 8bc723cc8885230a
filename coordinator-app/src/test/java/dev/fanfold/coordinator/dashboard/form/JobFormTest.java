package dev.fanfold.coordinator.dashboard.form;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanfold.coordinator.job.JobRequest;
import dev.fanfold.protocol.RefusedException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobFormTest {
    private static JobRequest request(String job, Map<String, String> entered) {
        return JobForm.of(job).orElseThrow().request(entered);
    }

    @Test
    void pathsLoseTheSpacesAroundThemAndPatternsKeepTheirs() {
        JobRequest request = request(
                "grep",
                Map.of(
                        "inputs",
                        " /my logs \r\n\r\ns3://b/k\r\n",
                        "regexp",
                        " a\r\n\r\nb,c \r\n",
                        "ignore-case",
                        "on"));

        assertThat(request.inputs()).extracting(JobRequest.Input::path).containsExactly("/my logs", "s3://b/k");
        assertThat(request.params()).isEqualTo(Map.of("regexp", List.of(" a", "b,c "), "ignore-case", List.of("true")));
    }

    @Test
    void aScriptLosesTheCarriageReturnsThatABrowserAdds() {
        JobRequest request =
                request("stream", Map.of("inputs", "/in", "mapper", "cut -f 1 |\r\n  sort\r\n", "reducer", " \r\n"));

        assertThat(request.params()).isEqualTo(Map.of("mapper", List.of("cut -f 1 |\n  sort")));
    }

    @Test
    void emptyFieldsMeanTheDefaults() {
        JobRequest request =
                request("sort", Map.of("inputs", "/in", "key", "", "output", " ", "name", "", "reducers", ""));

        assertThat(request.params()).isEmpty();
        assertThat(request.output()).isNull();
        assertThat(request.name()).isNull();
        assertThat(request.parallelism().reducers()).isNull();
    }

    @Test
    void earlierOutputIsReplacedOnlyIfTheBoxIsTicked() {
        assertThat(request("sort", Map.of("inputs", "/in", "output", "/out"))
                        .output()
                        .overwrite())
                .isFalse();
        assertThat(request("sort", Map.of("inputs", "/in", "output", "/out", "overwrite", "on"))
                        .output()
                        .overwrite())
                .isTrue();
    }

    @Test
    void anOptionsPathCanStandForTheInputsAndADefaultChoiceIsNotSent() {
        JobRequest request = request(
                "checksum", Map.of("root", " /photos ", "algorithm", "md5", "output", "/out", "part-size", "4096"));

        assertThat(request.params()).isEqualTo(Map.of("root", List.of("/photos")));
        assertThat(request.output().partBytes()).isEqualTo(4L << 30);
    }

    @ParameterizedTest
    @CsvSource({
        "' ', '', '', at least one input",
        "logs, '', '', 'logs'' must start with /'",
        "/in, out, '', 'out'' must start with /'",
        "/in, '', 1e3, Reducers must be a whole number"
    })
    void namesWhatIsWrong(String inputs, String output, String reducers, String cause) {
        assertThatThrownBy(() -> request("sort", Map.of("inputs", inputs, "output", output, "reducers", reducers)))
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining(cause);
    }
}
