package dev.fanfold.coordinator.job;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import dev.fanfold.protocol.OutputSpec;
import dev.fanfold.protocol.Policy;
import io.swagger.v3.oas.annotations.media.Schema;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A submitted job: the JSON of a {@link JobSpec}, in which all but the job is optional and an input or the output may
 * be a plain path. {@link JobSpecs} checks it and fills in the defaults.
 */
public record JobRequest(
        @Schema(description = "A built-in job, or a class in the jars", example = "wordcount") @Nullable
        String job,

        @Schema(description = "Submitting a name again gives the same job, unless that failed or was cancelled")
        @Nullable
        String name,

        @Schema(description = "A built-in job's options by their long names; a single value needs no list") @Nullable
        Map<String, List<String>> params,

        @Schema(description = "What relative paths are resolved against") @Nullable
        String workingDirectory,

        @Nullable List<Input> inputs,
        @Nullable List<Attached> jars,
        @Nullable List<Attached> files,
        @Nullable Read read,

        @Schema(description = "Without it, the job's result is one stream to download") @Nullable
        Output output,

        @Nullable Tasks parallelism,
        @Nullable Scheduling policy) {

    /** Returns a request with every other option at its default. */
    public static JobRequest of(
            String job,
            @Nullable String name,
            Map<String, List<String>> params,
            List<String> inputs,
            @Nullable String output) {
        return new JobRequest(
                job,
                name,
                params,
                null,
                inputs.stream().map(Input::of).toList(),
                null,
                null,
                null,
                output == null ? null : Output.of(output),
                null,
                null);
    }

    /** One input. With a {@code location} or a {@code sha256} it is an upload, and the path is only its label. */
    @Schema(description = "An input; a plain string stands for its path")
    public record Input(
            @Nullable String input,
            @Nullable String path,
            @Nullable URI location,
            @Nullable String sha256) {
        @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
        static Input of(String path) {
            return new Input(null, path, null, null);
        }
    }

    /** An uploaded jar or side file. Its location follows from its digest, so one that is sent counts for nothing. */
    @JsonIgnoreProperties("location")
    public record Attached(@Nullable String name, @Nullable String sha256) {}

    /** See {@link OutputSpec}. */
    @Schema(description = "The output; a plain string stands for its directory")
    public record Output(
            @Nullable String directory,
            @Nullable Boolean overwrite,
            @Nullable Boolean allowEmpty,
            OutputSpec.@Nullable Compression compression,

            @Schema(description = "Cuts the parts to about this many stored bytes") @Nullable
            Long partBytes) {
        @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
        static Output of(String directory) {
            return new Output(directory, null, null, null, null);
        }
    }

    /** See {@link ReadOptions}. */
    public record Read(
            @Nullable Boolean hidden,
            @Nullable Boolean followLinks,
            @Nullable String encoding,
            @Nullable Long maxBadRecords,
            @Nullable Integer maxRecordBytes,
            @Nullable Boolean skipDamaged) {}

    /** See {@link Parallelism}. */
    public record Tasks(
            @Nullable Integer reducers,
            @Nullable Long splitBytes,
            @Nullable Boolean noSplit) {}

    /** See {@link Policy}. */
    public record Scheduling(
            @Nullable Integer attempts,

            @Schema(type = "string", example = "PT10M") @Nullable
            Duration taskTimeout,

            @Nullable Boolean backups,
            @Nullable Integer priority,
            Policy.@Nullable Resume resume) {
        public static final int MAX_ATTEMPTS = 100;
    }
}
