package dev.fanfold.coordinator.store;

import dev.fanfold.cluster.json.Json;
import dev.fanfold.scheduler.row.TaskRow;
import jakarta.persistence.Column;
import jakarta.persistence.Embeddable;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.Table;

/** A task. Its version is the scheduler's own number, and not one that Hibernate counts. */
@Entity
@Table(name = "task")
@SuppressWarnings({"NullAway.Init", "UnusedVariable"}) // Hibernate reads and writes the fields.
class TaskEntity {
    @EmbeddedId
    private Key id;

    private String state;
    private int version;

    @Column(length = LongTextDialects.MAX_CHARS)
    private String content;

    protected TaskEntity() {}

    TaskEntity(TaskRow row) {
        id = new Key(row.jobId(), row.stage(), row.task());
        state = row.state().name();
        version = row.version();
        content = Json.MAPPER.writeValueAsString(row);
    }

    @Embeddable
    record Key(String jobId, int stage, int task) {}
}
