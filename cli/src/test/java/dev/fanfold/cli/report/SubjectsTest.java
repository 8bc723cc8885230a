package dev.fanfold.cli.report;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SubjectsTest {
    private final Subjects subjects = new Subjects();

    @Test
    void aFileCountsOnceHoweverOftenItsTaskRuns() {
        assertThat(subjects.count(3)).isNull();
        subjects.done(3);
        subjects.done(3);

        assertThat(subjects.count(3)).isEqualTo(new Subjects.Count(1, 3, "file"));
    }

    @Test
    void argumentsCountOnlyIfTheyComeFromOneFile() {
        subjects.expectArguments(5);
        subjects.done(2);

        assertThat(subjects.count(1)).isEqualTo(new Subjects.Count(1, 5, "argument"));
        assertThat(subjects.count(2)).isNull();
    }
}
