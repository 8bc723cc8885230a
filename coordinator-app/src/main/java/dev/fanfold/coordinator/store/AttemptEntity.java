package dev.fanfold.coordinator.store;

import dev.fanfold.cluster.json.Json;
import dev.fanfold.scheduler.message.AttemptId;
import dev.fanfold.scheduler.status.AttemptStatus;
import jakarta.persistence.Column;
import jakarta.persistence.Embeddable;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.Table;

/** An attempt. */
@Entity
@Table(name = "attempt")
@SuppressWarnings({"NullAway.Init", "UnusedVariable"}) // Hibernate reads and writes the fields.
class AttemptEntity {
    @EmbeddedId
    private Key id;

    private boolean live;
    private boolean irregular;
    private boolean hasLog;

    @Column(length = LongTextDialects.MAX_CHARS)
    private String content;

    protected AttemptEntity() {}

    AttemptEntity(AttemptStatus attempt) {
        id = Key.of(attempt.id());
        live = attempt.state().live();
        irregular = attempt.irregular();
        hasLog = attempt.log() != null;
        content = Json.MAPPER.writeValueAsString(attempt);
    }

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
