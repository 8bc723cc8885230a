package dev.fanfold.coordinator.store;

import dev.fanfold.cluster.json.Json;
import dev.fanfold.scheduler.row.TaskRow;
import jakarta.persistence.Embeddable;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.Table;

/** A task. {@link RowWriter} writes these rows in JDBC batches. */
@Entity
@Table(name = "task")
@SuppressWarnings("NullAway.Init") // Hibernate sets the fields.
class TaskEntity {
    @EmbeddedId
    Key id;

    String content;

    TaskRow toRow() {
        return Json.MAPPER.readValue(content, TaskRow.class);
    }

    @Embeddable
    record Key(String jobId, int stage, int task) {}
}
