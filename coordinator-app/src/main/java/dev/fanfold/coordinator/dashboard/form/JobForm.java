package dev.fanfold.coordinator.dashboard.form;

import dev.fanfold.api.unstable.describe.InstalledJobs;
import dev.fanfold.api.unstable.describe.JobDescription;
import dev.fanfold.api.unstable.describe.Option;
import dev.fanfold.api.unstable.describe.Option.Trait;
import dev.fanfold.protocol.JobSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The form for a job. That of a built-in job is made from its description.
 *
 * @param own the job's options, which travel as its parameters
 * @param shown the inputs, the job's usual options and the output
 * @param folded the job's rare options, each group that it shares with other jobs, and the options of every job
 */
public record JobForm(String job, String summary, List<Option<?>> own, List<Section> shown, List<Section> folded) {
    static final JobForm JAVA = of(
            "java",
            "Run a job of your own, from Java files or a jar.",
            List.of(),
            List.of(
                    CodeOptions.SOURCES,
                    CodeOptions.JARS,
                    Field.of(CodeOptions.CLASS),
                    Field.of(CodeOptions.PARAM),
                    CodeOptions.NAMED_INPUTS,
                    CodeOptions.SIDE_FILES),
            List.of());

    public static final List<JobForm> ALL = Stream.concat(
                    InstalledJobs.all().stream().map(JobForm::of), Stream.of(JAVA))
            .toList();

    public static Optional<JobForm> of(String job) {
        return ALL.stream().filter(form -> form.job.equals(job)).findFirst();
    }

    public static JobForm of(JobSpec spec) {
        return spec.jars().isEmpty() ? of(spec.job()).orElse(JAVA) : JAVA;
    }

    private static JobForm of(JobDescription job) {
        boolean isScript = job.name().equals(JobSpec.SCRIPT_JOB);
        List<Field> usual = new ArrayList<>();
        List<Field> rare = new ArrayList<>();
        for (Option<?> option : job.ownOptions()) {
            Field field = isScript && option.name().equals(JobSpec.SCRIPT) ? CodeOptions.SCRIPT : Field.of(option);
            (option.is(Trait.RARE) ? rare : usual).add(field);
        }
        if (isScript) {
            usual.add(CodeOptions.NAMED_INPUTS);
        }
        if (job.takesSideFiles()) {
            usual.add(CodeOptions.SIDE_FILES);
        }
        List<Section> folded = new ArrayList<>(rare.isEmpty() ? List.of() : List.of(new Section("More options", rare)));
        job.groups()
                .forEach(group ->
                        folded.add(Section.of(group.title(), group.options().toArray(new Option<?>[0]))));
        return of(job.name(), job.summary(), job.options(), usual, folded);
    }

    private static JobForm of(
            String job, String summary, List<Option<?>> own, List<Field> usual, List<Section> folded) {
        return new JobForm(
                job,
                summary,
                own,
                List.of(CommonOptions.INPUT, new Section("Options", usual), CommonOptions.RESULT),
                Stream.concat(folded.stream(), CommonOptions.FOLDED.stream()).toList());
    }

    public List<Field> fields() {
        return Stream.concat(shown.stream(), folded.stream())
                .flatMap(section -> section.fields().stream())
                .toList();
    }

    public String hint(Field field) {
        return Wording.of(field.help(), this).text();
    }

    /** Returns those of another form's entries that mean the same in this one. */
    public Map<String, String> takeOver(JobForm other, Map<String, String> entered) {
        Map<String, String> kept = new HashMap<>(entered);
        other.fields().stream()
                .filter(Predicate.not(fields()::contains))
                .map(Field::name)
                .forEach(kept::remove);
        return kept;
    }
}
