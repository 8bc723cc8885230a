package dev.fanfold.coordinator.store;

import dev.fanfold.cluster.json.Json;
import dev.fanfold.protocol.message.AttemptId;
import dev.fanfold.scheduler.status.AttemptStatus;
import jakarta.persistence.Embeddable;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.Table;

/** An attempt. {@link RowWriter} writes these rows in JDBC batches. */
@Entity
@Table(name = "attempt")
@SuppressWarnings("NullAway.Init") // Hibernate sets the fields.
class AttemptEntity {
    @EmbeddedId
    Key id;

    String content;

    AttemptStatus toStatus() {
        return Json.MAPPER.readValue(content, AttemptStatus.class);
    }

    @Embeddable
    record Key(String jobId, int stage, int task, int version) {
        static Key of(AttemptId id) {
            return new Key(id.jobId(), id.stage(), id.task(), id.version());
        }
    }
}
