package dev.fanfold.coordinator.store;

import dev.fanfold.cluster.json.Json;
import dev.fanfold.protocol.JobSpec;
import dev.fanfold.protocol.PlanSummary;
import dev.fanfold.scheduler.row.JobRow;
import dev.fanfold.scheduler.status.JobStatus;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A job. Like the other entities, it holds its record as JSON beside the columns that queries need. */
@Entity
@Table(name = "job")
@SuppressWarnings({"NullAway.Init", "UnusedVariable"}) // Hibernate reads and writes the fields.
class JobEntity {
    @Id
    private String id;

    private @Nullable String name;
    private @Nullable String requestKey;

    /** The name and what the job runs, on a line each and in lower case. */
    private String searchText;

    private String state;
    private boolean ended;
    private @Nullable Long finishedAtMillis;
    private @Nullable Long cleanUpAtMillis;

    /** On its own, so that a list of jobs does not load their specs. */
    private String status;

    private String spec;

    private @Nullable String plan;

    private int run;
    private int versionFloor;

    protected JobEntity() {}

    JobEntity(JobRow row) {
        id = row.id();
        name = row.spec().name();
        requestKey = row.requestKey();
        searchText = (Objects.toString(name, "") + "\n" + row.status().program())
                .toLowerCase(Locale.ROOT)
                .replace('\0', ' ');
        state = row.status().state().name();
        ended = row.status().state().ended();
        finishedAtMillis = millis(row.status().finishedAt());
        cleanUpAtMillis = millis(row.cleanUpAt());
        status = Json.MAPPER.writeValueAsString(row.status());
        spec = Json.MAPPER.writeValueAsString(row.spec());
        plan = row.plan() == null ? null : Json.MAPPER.writeValueAsString(row.plan());
        run = row.run();
        versionFloor = row.versionFloor();
    }

    JobRow toRow() {
        return new JobRow(
                Json.MAPPER.readValue(status, JobStatus.class),
                Json.MAPPER.readValue(spec, JobSpec.class),
                requestKey,
                plan == null ? null : Json.MAPPER.readValue(plan, PlanSummary.class),
                run,
                versionFloor,
                cleanUpAtMillis == null ? null : Instant.ofEpochMilli(cleanUpAtMillis));
    }

    private static @Nullable Long millis(@Nullable Instant instant) {
        return instant == null ? null : instant.toEpochMilli();
    }
}
