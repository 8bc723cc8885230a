package dev.fanfold.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanfold.api.UsageException;
import dev.fanfold.api.unstable.describe.JobDescription;
import dev.fanfold.api.unstable.describe.JobDraft;
import dev.fanfold.api.unstable.describe.Option;
import dev.fanfold.protocol.InputSpec;
import dev.fanfold.protocol.ReadOptions;
import java.time.DayOfWeek;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobArgumentsTest {
    private static final Option<String> WITH =
            Option.input("--with PATH", "The other side.").required();
    private static final Option<String> ON = Option.columns("--on COL,...", "The keys.");
    private static final Option<Boolean> CROSS = Option.flag("-x --cross", "Pair all rows.");
    private static final Option<DayOfWeek> DAY = Option.choice(
                    "--day DAY", new DayOfWeek[] {DayOfWeek.MONDAY, DayOfWeek.FRIDAY}, "When. It matters.")
            .orElse(DayOfWeek.MONDAY);
    private static final JobDescription PAIR = JobDescription.of("pair", "Pair rows.", () -> plan -> {})
            .options(WITH, ON, CROSS, DAY)
            .checkedBy(arguments -> arguments.refuseBoth(ON, CROSS))
            .build();

    private static JobArguments complete(Map<String, List<String>> params) {
        return new JobArguments(params, List.of(InputSpec.of("left")), ReadOptions.DEFAULT).completedBy(PAIR);
    }

    @Test
    void anInputOptionBecomesANamedInputOnce() {
        JobArguments once = complete(Map.of("with", List.of("a", "b"), "on", List.of("id"), "cross", List.of("false")));

        assertThat(once.inputs())
                .containsExactly(
                        InputSpec.of("left"), new InputSpec("with", "a", null), new InputSpec("with", "b", null));
        assertThat(once.params()).containsOnlyKeys("on", "cross");
        assertThat(once.completedBy(PAIR)).isEqualTo(once);
    }

    @Test
    void listsAreCutAtCommasThatAreNotEscaped() {
        JobDraft draft = new JobDraft(Map.of("on", List.of("a, b\\,c", "d")), List.of(), 0);

        assertThat(draft.arguments().all(ON)).containsExactly("a", "b,c", "d");
    }

    @Test
    void helpGivesTheChoicesAndTheDefault() {
        assertThat(DAY.help()).isEqualTo("When: monday or friday (monday). It matters.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            day   | sunday | --day: 'sunday' is not one of monday or friday.
            on    | a,,b   | --on: The name of a column is missing.
            on    | a      | --on and --cross exclude each other.
            dya   | monday | pair has no parameter 'dya'. It takes with, on, cross, day.
            """)
    void aRefusalNamesItsOption(String name, String value, String message) {
        assertThatThrownBy(() -> complete(Map.of("with", List.of("a"), "cross", List.of("true"), name, List.of(value))))
                .isInstanceOf(UsageException.class)
                .hasMessage(message);
    }

    @Test
    void aRequiredInputMustBeGiven() {
        assertThatThrownBy(() -> complete(Map.of())).hasMessage("The job needs --with PATH.");
    }
}
