package dev.fanfold.coordinator.dashboard.form;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanfold.api.UsageException;
import dev.fanfold.coordinator.job.JobRequest;
import dev.fanfold.protocol.RefusedException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobFormTest {
    private static JobRequest request(String job, Map<String, String> entered) {
        try {
            return new FilledForm(JobForm.of(job).orElseThrow(), entered, null, Map.of()).request(null);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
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
                "checksum", Map.of("root", " /photos ", "algorithm", "md5", "output", "/out", "part-size", "4g"));

        assertThat(request.params()).isEqualTo(Map.of("root", List.of("/photos")));
        assertThat(request.output().partBytes()).isEqualTo(4L << 30);
    }

    @ParameterizedTest
    @CsvSource({
        "' ', '', '', at least one input",
        "logs, '', '', 'logs'' must start with /'",
        "/in, out, '', 'out'' must start with /'",
        "/in, '', 1e3, --reducers: '1e3' is not a whole number"
    })
    void namesWhatIsWrong(String inputs, String output, String reducers, String cause) {
        assertThatThrownBy(() -> request("sort", Map.of("inputs", inputs, "output", output, "reducers", reducers)))
                .isInstanceOfAny(RefusedException.class, UsageException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void aListOfArgumentsCanStandForTheInputs() {
        assertThat(request("each", Map.of("args", "/urls", "command", "echo {}"))
                        .inputs())
                .containsExactly(new JobRequest.Input("args", "/urls", null, null));
    }

    @Test
    void noTwoFieldsOfAFormShareANameOrALabel() {
        for (JobForm form : JobForm.ALL) {
            assertThat(form.fields())
                    .extracting(Field::name)
                    .doesNotHaveDuplicates()
                    .doesNotContain("job", "from", "visit", "choose");
            assertThat(form.fields()).extracting(Field::label).doesNotHaveDuplicates();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
    groupby | If rows differ, add --ragged.                | If rows differ, tick “Ragged”.                        | ragged
    groupby | To skip them, add --max-bad-records N.       | To skip them, fill in “Max bad records”.              | max-bad-records
    groupby | Add --skip totals, or --keep totals to read. | Set “Skip” to totals, or “Keep” set to totals to read. | skip keep
    groupby | Name it, as in --encoding windows-1252.      | Name it, as in “Encoding” set to windows-1252.        | encoding
    groupby | It needs a directory. Add -o DIR.            | It needs a directory. Fill in “Output directory”.     | output
    groupby | The job's '--by' is odd. Raise --memory.     | The job's '--by' is odd. Raise --memory.              | ``
    groupby | The input /in/a does not exist.              | The input /in/a does not exist.                       | inputs
    groupby | /in/a: there is no column 'amt', but 'user'. | /in/a: there is no column 'amt', but 'user'.          | sum
    grep    | To ignore case, add -i. See ls -v            | To ignore case, tick “Ignore case”. See ls -v         | ignore-case
    """)
    void aMessageNamesAndMarksFields(String job, String message, String reworded, String marked) {
        Complaint complaint = Complaint.of(
                message,
                JobForm.of(job).orElseThrow(),
                Map.of("inputs", "/in/a", "output", "/in", "by", "user", "sum", "amt"));

        assertThat(complaint.message()).isEqualTo(reworded);
        assertThat(complaint.fields().stream().map(Field::name).collect(Collectors.joining(" ")))
                .isEqualTo(marked);
    }
}
