package dev.fanfold.coordinator.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.fanfold.api.UsageException;
import dev.fanfold.coordinator.TypedLocations;
import dev.fanfold.coordinator.upload.Upload;
import dev.fanfold.coordinator.upload.Uploads;
import dev.fanfold.protocol.Attachment;
import dev.fanfold.protocol.InputSpec;
import dev.fanfold.protocol.JobSpec;
import dev.fanfold.protocol.OutputSpec;
import dev.fanfold.protocol.Parallelism;
import dev.fanfold.protocol.Policy;
import dev.fanfold.protocol.ReadOptions;
import dev.fanfold.protocol.RefusedException;
import dev.fanfold.runtime.JobArguments;
import dev.fanfold.runtime.coordinator.Coordinator;
import dev.fanfold.storage.Locations;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes a {@link JobSpec} of a request. It checks what the coordinator itself relies on, and a built-in job's options
 * against its description. Whether the input suits the job is for the plan task to say.
 */
final class JobSpecs {
    private static final int MAX_JOB_CHARS = 500;
    private static final int MAX_FILE_NAME_BYTES = 255;
    private static final int MAX_ATTACHMENTS = 10_000;

    private static final Duration MAX_TASK_TIMEOUT = Duration.ofDays(3650);
    private static final URI ROOT = URI.create("file:///");

    private final Uploads uploads;

    JobSpecs(Uploads uploads) {
        this.uploads = uploads;
    }

    /** @throws RefusedException naming the field that is wrong */
    JobSpec of(JobRequest request) throws IOException {
        JobSpec spec;
        try {
            spec = JobArguments.complete(asGiven(request));
        } catch (UsageException e) {
            throw new RefusedException(String.valueOf(e.getMessage()));
        }
        // Only now, since options may have added some.
        for (InputSpec input : spec.inputs()) {
            String path = input.path();
            if (input.location() == null) {
                require(
                        !path.isEmpty() && path.indexOf('\0') < 0,
                        "An input's path is empty or holds a NUL character.");
                require(request.workingDirectory() != null || Locations.isAbsolute(path), relative(path));
            }
        }
        return spec;
    }

    private JobSpec asGiven(JobRequest request) throws IOException {
        URI base = request.workingDirectory() == null
                ? null
                : directory(null, request.workingDirectory(), "workingDirectory");
        List<InputSpec> inputs = new ArrayList<>();
        for (JobRequest.Input input : listOf(request.inputs())) {
            inputs.add(input(input));
        }
        return new JobSpec(
                label(required(request.job(), "job"), "job", MAX_JOB_CHARS),
                request.name() == null ? null : label(request.name(), "name", Coordinator.MAX_NAME_CHARS),
                requireNonNullElse(request.params(), Map.of()),
                requireNonNullElse(base, ROOT),
                inputs,
                attachments(listOf(request.jars()), "jars"),
                sideFiles(listOf(request.files())),
                request.read() == null ? ReadOptions.DEFAULT : read(request.read()),
                request.output() == null ? null : output(request.output(), base),
                request.parallelism() == null ? Parallelism.DEFAULT : parallelism(request.parallelism()),
                request.policy() == null ? Policy.DEFAULT : policy(request.policy()));
    }

    static String label(String text, String field, int maxChars) {
        require(
                !text.isBlank()
                        && text.length() <= maxChars
                        && text.codePoints().allMatch(JobSpecs::isPrintable),
                "'" + field + "' must be one line of 1 to " + maxChars + " characters.");
        return text;
    }

    private InputSpec input(JobRequest.Input input) throws IOException {
        String name = requireNonNullElse(input.input(), InputSpec.MAIN);
        String sha256 = input.location() == null ? input.sha256() : Uploads.digestIn(input.location());
        if (sha256 != null) {
            return new InputSpec(
                    name, requireNonNullElse(input.path(), "-"), upload(sha256).location());
        }
        return new InputSpec(name, required(input.path(), "inputs.path"), null);
    }

    private List<Attachment> sideFiles(List<JobRequest.Attached> attached) throws IOException {
        List<Attachment> files = attachments(attached, "files");
        Set<String> names = new HashSet<>();
        for (Attachment file : files) {
            require(names.add(file.name()), "Two side files are both called '" + file.name() + "'.");
        }
        return files;
    }

    private List<Attachment> attachments(List<JobRequest.Attached> attached, String field) throws IOException {
        require(attached.size() <= MAX_ATTACHMENTS, "'" + field + "' has more than " + MAX_ATTACHMENTS + " entries.");
        List<Attachment> attachments = new ArrayList<>();
        for (JobRequest.Attached one : attached) {
            String name = required(one.name(), field + ".name");
            require(
                    name.matches("[^/\\x00]+")
                            && !name.matches("\\.\\.?")
                            && name.getBytes(UTF_8).length <= MAX_FILE_NAME_BYTES,
                    "A name in '" + field + "' must be a plain file name of at most " + MAX_FILE_NAME_BYTES
                            + " bytes, with no directory.");
            Upload upload = upload(required(one.sha256(), field + ".sha256"));
            attachments.add(new Attachment(name, upload.location(), upload.sha256()));
        }
        return attachments;
    }

    private Upload upload(String sha256) throws IOException {
        return uploads.find(sha256)
                .orElseThrow(() ->
                        new RefusedException("There is no upload " + sha256 + ". Send it to /api/uploads first."));
    }

    private static OutputSpec output(JobRequest.Output output, @Nullable URI base) {
        require(output.partBytes() == null || output.partBytes() > 0, "'output.partBytes' must be 1 or more.");
        return new OutputSpec(
                directory(base, required(output.directory(), "output.directory"), "output"),
                requireNonNullElse(output.overwrite(), false),
                requireNonNullElse(output.allowEmpty(), false),
                requireNonNullElse(output.compression(), OutputSpec.Compression.NONE),
                output.partBytes());
    }

    private static URI directory(@Nullable URI base, String text, String field) {
        require(!text.isEmpty(), "'" + field + "' is empty.");
        require(base != null || Locations.isAbsolute(text) || text.startsWith("file:/"), relative(text));
        try {
            URI directory = Locations.asDirectory(TypedLocations.resolve(requireNonNullElse(base, ROOT), text));
            return Locations.isFile(directory) ? checkedFile(directory) : directory;
        } catch (IllegalArgumentException e) {
            throw new RefusedException("'" + field + "' is not a usable path: " + e.getMessage());
        }
    }

    private static URI checkedFile(URI directory) {
        return Locations.asDirectory(Locations.toPath(directory).toUri());
    }

    private static ReadOptions read(JobRequest.Read read) {
        ReadOptions defaults = ReadOptions.DEFAULT;
        long maxBadRecords = requireNonNullElse(read.maxBadRecords(), defaults.maxBadRecords());
        require(maxBadRecords >= 0, "'read.maxBadRecords' must not be negative.");
        return new ReadOptions(
                requireNonNullElse(read.hidden(), defaults.hidden()),
                requireNonNullElse(read.followLinks(), defaults.followLinks()),
                requireNonNullElse(read.encoding(), defaults.encoding()),
                maxBadRecords,
                requireNonNullElse(read.maxRecordBytes(), defaults.maxRecordBytes()),
                read.skipDamaged());
    }

    private static Parallelism parallelism(JobRequest.Tasks tasks) {
        return new Parallelism(tasks.reducers(), tasks.splitBytes(), requireNonNullElse(tasks.noSplit(), false));
    }

    private static Policy policy(JobRequest.Scheduling policy) {
        int attempts = requireNonNullElse(policy.attempts(), Policy.DEFAULT.attempts());
        require(
                attempts >= 1 && attempts <= JobRequest.Scheduling.MAX_ATTEMPTS,
                "'policy.attempts' must be from 1 to " + JobRequest.Scheduling.MAX_ATTEMPTS + ".");
        Duration timeout = policy.taskTimeout();
        require(
                timeout == null || (!timeout.isNegative() && timeout.compareTo(MAX_TASK_TIMEOUT) <= 0),
                "'policy.taskTimeout' must be between zero and " + MAX_TASK_TIMEOUT.toDays() + " days.");
        return new Policy(
                attempts,
                timeout,
                policy.backups(),
                requireNonNullElse(policy.priority(), Policy.DEFAULT.priority()),
                policy.resume());
    }

    private static boolean isPrintable(int codePoint) {
        return !Character.isISOControl(codePoint) && Character.getType(codePoint) != Character.SURROGATE;
    }

    private static String relative(String path) {
        return "The path '" + path + "' is relative. Make it absolute, or give an absolute 'workingDirectory'.";
    }

    private static <T> List<T> listOf(@Nullable List<T> list) {
        return requireNonNullElse(list, List.of());
    }

    private static String required(@Nullable String value, String field) {
        if (value == null) {
            throw new RefusedException("'" + field + "' is missing.");
        }
        return value;
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new RefusedException(otherwise);
        }
    }
}
