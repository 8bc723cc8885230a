package dev.fanfold.coordinator;

import dev.fanfold.runtime.coordinator.CoordinatorSettings;
import dev.fanfold.storage.Locations;
import jakarta.validation.Valid;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Positive;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.hibernate.validator.constraints.time.DurationMin;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;
import org.springframework.util.unit.DataSize;
import org.springframework.validation.annotation.Validated;

/**
 * The coordinator's settings.
 *
 * @param directory Private directory for the token, the H2 database and uploads in progress. Defaults to ~/.fanfold.
 * @param storage Directory or s3:// prefix for uploads, shuffle files and results. Every worker must see it under the
 *     same name. Defaults to storage/ in the private directory.
 * @param keptWork Directory for the finished work that jobs resume from, which only its owner may enter. Defaults to kept/
 *     in the storage.
 * @param token Secret that clients must send. Takes the place of the token file.
 * @param tokenFile File that holds the token, created if it is missing. Defaults to token in the private directory.
 * @param lease How long an attempt may go without a heartbeat before its task is given to another worker.
 * @param takeoverAfter How long the active coordinator may be silent before a standby replaces it.
 */
@Validated
@ConfigurationProperties("fanfold")
public record CoordinatorProperties(
        @NotNull Path directory,
        @NotBlank String storage,
        @Nullable Path keptWork,
        @Nullable String token,
        @NotNull Path tokenFile,

        @DefaultValue("10s") @DurationMin(seconds = 1) @DurationUnit(ChronoUnit.SECONDS)
        Duration lease,

        @DefaultValue("10s") @DurationMin(seconds = 2) @DurationUnit(ChronoUnit.SECONDS)
        Duration takeoverAfter,

        @DefaultValue @Valid Limits limits,
        @DefaultValue @Valid History history) {
    /**
     * What clients may ask for.
     *
     * @param activeJobs Most jobs that may be waiting or running at once.
     * @param uploadSize Largest jar, side file or standard input.
     * @param requestSize Largest body of any other request.
     */
    public record Limits(
            @DefaultValue("1000") @Positive int activeJobs,
            @DefaultValue("4GB") DataSize uploadSize,
            @DefaultValue("8MB") DataSize requestSize) {}

    /**
     * How long ended jobs are remembered.
     *
     * @param jobs Most ended jobs to keep.
     * @param age How long to keep an ended job and its logs.
     * @param scratch How long a failed job's finished tasks stay for a retry, and a result stream for its client.
     */
    public record History(
            @DefaultValue("10000") @Positive int jobs,

            @DefaultValue("30d") @DurationMin(seconds = 1) @DurationUnit(ChronoUnit.DAYS)
            Duration age,

            @DefaultValue("24h") @DurationMin(seconds = 1) @DurationUnit(ChronoUnit.HOURS)
            Duration scratch) {}

    /** Returns the shared storage's root directory. */
    public URI storageRoot() {
        return Locations.asDirectory(
                TypedLocations.resolve(Path.of("").toAbsolutePath().toUri(), storage));
    }

    /** Returns the directory that replaces the storage's own for kept work, if there is one. */
    public @Nullable URI keptRoot() {
        return keptWork == null ? null : Locations.asDirectory(keptWork.toUri());
    }

    public CoordinatorSettings settings() {
        return new CoordinatorSettings(lease, limits.activeJobs(), history.scratch(), history.age(), history.jobs());
    }

    @Override
    public String toString() {
        return "CoordinatorProperties[directory=" + directory + "]";
    }
}
