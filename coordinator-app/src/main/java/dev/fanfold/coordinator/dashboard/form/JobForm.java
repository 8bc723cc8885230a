package dev.fanfold.coordinator.dashboard.form;

import dev.fanfold.api.unstable.describe.InstalledJobs;
import dev.fanfold.api.unstable.describe.JobDescription;
import dev.fanfold.api.unstable.describe.Option;
import dev.fanfold.api.unstable.describe.Option.Trait;
import dev.fanfold.coordinator.TypedLocations;
import dev.fanfold.coordinator.job.JobRequest;
import dev.fanfold.protocol.RefusedException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The form for a built-in job, made from its description. The job checks the values when it is submitted.
 *
 * @param shown the job's own options, but for the rare ones
 * @param folded those, and each group that it shares with other jobs
 */
public record JobForm(String job, String summary, Section shown, List<Section> folded) {
    public static final List<JobForm> ALL =
            InstalledJobs.all().stream().map(JobForm::of).toList();

    private static final int MIB_BITS = 20;

    public static Optional<JobForm> of(String job) {
        return ALL.stream().filter(form -> form.job.equals(job)).findFirst();
    }

    static JobForm of(JobDescription job) {
        List<Option<?>> usual = job.ownOptions().stream()
                .filter(option -> !option.is(Trait.RARE))
                .toList();
        List<Option<?>> rare = job.ownOptions().stream()
                .filter(option -> option.is(Trait.RARE))
                .toList();
        List<Section> folded = Stream.concat(
                        Stream.of(Section.of("More options", rare)),
                        job.groups().stream().map(group -> Section.of(group.title(), group.options())))
                .filter(section -> !section.fields().isEmpty())
                .toList();
        return new JobForm(job.name(), job.summary(), Section.of("Options", usual), folded);
    }

    /** Returns false if an option's path may stand for the inputs. */
    public boolean needsInputs() {
        return fields().stream().noneMatch(field -> field.option().kind() == Option.Kind.PATH);
    }

    /**
     * Reads what a browser sent: this job's fields, and those that every job has.
     *
     * @throws RefusedException if there is no input, a path is relative, or a number is none
     */
    public JobRequest request(Map<String, String> entered) {
        Map<String, List<String>> params = new TreeMap<>();
        boolean hasPath = false;
        for (Field field : fields()) {
            List<String> values = field.values(entered.get(field.name()));
            if (!values.isEmpty()) {
                params.put(field.name(), values);
                hasPath |= field.option().kind() == Option.Kind.PATH;
            }
            if (field.isPath()) {
                values.forEach(JobForm::requireAbsolute);
            }
        }
        List<String> inputs = Field.paths(entered.getOrDefault("inputs", ""));
        if (inputs.isEmpty() && !hasPath) {
            throw new RefusedException("Give at least one input.");
        }
        inputs.forEach(JobForm::requireAbsolute);
        return new JobRequest(
                job,
                stripped(entered.get("name")),
                params,
                null,
                inputs.stream()
                        .map(path -> new JobRequest.Input(null, path, null, null))
                        .toList(),
                null,
                null,
                null,
                output(entered),
                new JobRequest.Tasks(number("Reducers", entered.get("reducers")), null, null),
                new JobRequest.Scheduling(null, null, null, number("Priority", entered.get("priority")), null));
    }

    private List<Field> fields() {
        return Stream.concat(Stream.of(shown), folded.stream())
                .flatMap(section -> section.fields().stream())
                .toList();
    }

    private static JobRequest.@Nullable Output output(Map<String, String> entered) {
        String directory = stripped(entered.get("output"));
        Integer partMib = number("Part size", entered.get("part-size"));
        if (directory == null) {
            if (partMib != null) {
                throw new RefusedException("A part size needs an output directory.");
            }
            return null;
        }
        requireAbsolute(directory);
        Long partBytes = partMib == null ? null : (long) partMib << MIB_BITS;
        return new JobRequest.Output(directory, entered.containsKey("overwrite"), null, null, partBytes);
    }

    private static void requireAbsolute(String path) {
        if (!TypedLocations.isAbsolute(path)) {
            throw new RefusedException(
                    "The path '" + path + "' must start with / or s3://, since a browser has no working directory.");
        }
    }

    private static @Nullable String stripped(@Nullable String text) {
        return text == null || text.isBlank() ? null : text.strip();
    }

    private static @Nullable Integer number(String label, @Nullable String text) {
        String digits = stripped(text);
        try {
            return digits == null ? null : Integer.valueOf(digits);
        } catch (NumberFormatException e) {
            throw new RefusedException(label + " must be a whole number of at most nine digits, not '" + digits + "'.");
        }
    }
}
