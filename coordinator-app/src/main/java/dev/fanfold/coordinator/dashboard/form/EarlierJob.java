package dev.fanfold.coordinator.dashboard.form;

import dev.fanfold.api.UsageException;
import dev.fanfold.api.unstable.describe.InstalledJobs;
import dev.fanfold.api.unstable.describe.JobDescription;
import dev.fanfold.api.unstable.describe.Option;
import dev.fanfold.api.unstable.describe.Option.Trait;
import dev.fanfold.protocol.Attachment;
import dev.fanfold.protocol.InputSpec;
import dev.fanfold.protocol.JobSpec;
import dev.fanfold.protocol.OutputSpec;
import dev.fanfold.protocol.Parallelism;
import dev.fanfold.protocol.Policy;
import dev.fanfold.protocol.ReadOptions;
import dev.fanfold.runtime.JobArguments;
import dev.fanfold.storage.Locations;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A stored job, as the values of its form. It also holds what no field shows, so that a rerun loses nothing. */
public final class EarlierJob {
    private static final List<String> SIZE_UNITS = List.of("", "k", "m", "g", "t");

    private final JobSpec spec;
    private final JobForm form;
    private final Map<String, List<String>> values = new HashMap<>();

    public EarlierJob(JobSpec spec) {
        this.spec = spec;
        form = JobForm.of(spec);
        putCode();
        putInputs();
        putReading(spec.read());
        putTasks(spec.parallelism(), spec.policy());
        put(CommonOptions.NAME, spec.name());
        OutputSpec output = spec.output();
        if (output != null) {
            put(CommonOptions.OUTPUT, Locations.display(output.directory()));
            put(CommonOptions.OVERWRITE, output.overwrite());
            put(CommonOptions.ALLOW_EMPTY, output.allowEmpty());
            put(CommonOptions.COMPRESS, output.compression().name().toLowerCase(Locale.ROOT));
            put(CommonOptions.PART_SIZE, size(output.partBytes()));
        }
    }

    public JobForm form() {
        return form;
    }

    /** Returns the entries of the filled form, with the values of variables hidden. */
    public Map<String, String> entries() {
        Map<String, String> entries = new HashMap<>();
        for (Field field : form.fields()) {
            entries.put(
                    field.name(),
                    field.entry(
                            field.option().is(Trait.VARIABLE) ? Variables.hideEarlier(values(field)) : values(field)));
        }
        return entries;
    }

    List<String> values(Field field) {
        return form.fields().contains(field) ? values.getOrDefault(field.name(), List.of()) : List.of();
    }

    /** Returns the parameters that a command has set, such as Hadoop's. Those that were drawn are drawn anew. */
    Map<String, List<String>> internalParams() {
        Map<String, List<String>> params = new HashMap<>(spec.params());
        params.keySet().retainAll(JobArguments.paramsThatAre(Trait.INTERNAL, spec));
        params.keySet().removeAll(JobArguments.paramsThatAre(Trait.DRAWN, spec));
        return params;
    }

    /** Returns the upload that a path was the label of, as {@code -} is of standard input. */
    Optional<URI> upload(String input, String path) {
        return spec.inputs().stream()
                .filter(one -> one.input().equals(input) && one.path().equals(path))
                .map(InputSpec::location)
                .filter(Objects::nonNull)
                .findFirst();
    }

    private void putCode() {
        if (form.equals(JobForm.JAVA)) {
            put(CodeOptions.CLASS, spec.job());
            spec.params().forEach((name, texts) -> texts.forEach(text -> put(CodeOptions.PARAM, name + "=" + text)));
        } else {
            spec.params().forEach((name, texts) -> values.put(name, new ArrayList<>(texts)));
            values.remove(JobSpec.SCRIPT);
        }
        spec.jars()
                .forEach(jar -> put(CodeOptions.JARS.option(), FormFile.of(jar).value()));
        for (Attachment file : spec.files()) {
            Field field = file.name().equals(spec.script()) ? CodeOptions.SCRIPT : CodeOptions.SIDE_FILES;
            put(field.option(), FormFile.of(file).value());
        }
    }

    private void putInputs() {
        for (InputSpec input : spec.inputs()) {
            if (input.input().equals(InputSpec.MAIN)) {
                put(CommonOptions.INPUTS, input.path());
            } else {
                form.own().stream()
                        .filter(option -> option.kind() == Option.Kind.INPUT
                                && option.name().equals(input.input()))
                        .findFirst()
                        .ifPresentOrElse(
                                option -> put(option, input.path()),
                                () -> put(CodeOptions.NAMED_INPUT, input.input() + "=" + input.path()));
            }
        }
        if (!spec.workingDirectory().equals(URI.create("file:///"))) {
            put(CommonOptions.DIRECTORY, Locations.display(spec.workingDirectory()));
        }
    }

    private void putReading(ReadOptions read) {
        put(CommonOptions.HIDDEN, read.hidden());
        put(CommonOptions.FOLLOW_LINKS, read.followLinks());
        put(CommonOptions.ENCODING, read.encoding());
        put(CommonOptions.SKIP_DAMAGED, read.skipsDamaged());
        if (!optionsSetMaxBadRecords()) {
            put(CommonOptions.MAX_BAD_RECORDS, read.maxBadRecords());
        }
        if (read.maxRecordBytes() != ReadOptions.DEFAULT.maxRecordBytes()) {
            put(CommonOptions.MAX_RECORD_SIZE, size((long) read.maxRecordBytes()));
        }
    }

    /** If so, filling in the limit too would undo an edit of the option. */
    private boolean optionsSetMaxBadRecords() {
        JobDescription job = InstalledJobs.find(form.job());
        try {
            return job != null
                    && new JobArguments(
                                    spec.params(), spec.inputs(), spec.read().withMaxBadRecords(0))
                            .completedBy(job)
                            .read()
                            .equals(spec.read());
        } catch (UsageException storedByAnotherRelease) {
            return false;
        }
    }

    private void putTasks(Parallelism tasks, Policy policy) {
        put(CommonOptions.REDUCERS, tasks.reducers());
        put(CommonOptions.SPLIT_SIZE, size(tasks.splitBytes()));
        put(CommonOptions.NO_SPLIT, tasks.noSplit());
        put(CommonOptions.ATTEMPTS, policy.attempts());
        put(CommonOptions.PRIORITY, policy.priority());
        put(CommonOptions.BACKUPS, Objects.equals(policy.backups(), true));
        put(CommonOptions.NO_BACKUPS, Objects.equals(policy.backups(), false));
        put(CommonOptions.RESUME, policy.resume() == Policy.Resume.SAME_FILES);
        put(CommonOptions.KEEP_FINISHED, policy.resume() == Policy.Resume.ANY_FILES);
        Duration timeout = policy.taskTimeout();
        if (timeout != null) {
            put(
                    CommonOptions.TASK_TIMEOUT,
                    timeout.toMillisPart() == 0 ? timeout.toSeconds() + "s" : timeout.toMillis() + "ms");
        }
    }

    private void put(Option<?> option, @Nullable Object value) {
        if (value != null && !value.equals(false) && !value.toString().equals(option.defaultText())) {
            values.computeIfAbsent(option.name(), name -> new ArrayList<>()).add(value.toString());
        }
    }

    /** Writes bytes exactly, in the largest unit that can. */
    private static @Nullable String size(@Nullable Long bytes) {
        if (bytes == null) {
            return null;
        }
        int power = Math.min(Long.numberOfTrailingZeros(bytes) / 10, SIZE_UNITS.size() - 1);
        return (bytes >> (10 * power)) + SIZE_UNITS.get(power);
    }
}
