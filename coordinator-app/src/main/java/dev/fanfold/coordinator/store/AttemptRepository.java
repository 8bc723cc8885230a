package dev.fanfold.coordinator.store;

import java.util.List;
import java.util.Optional;
import org.springframework.data.jpa.repository.NativeQuery;
import org.springframework.data.repository.Repository;

/** Reads attempts. Lists give just their JSON, since a timeline reads a hundred thousand of them. */
interface AttemptRepository extends Repository<AttemptEntity, AttemptEntity.Key> {
    String MATCHING = """
             from attempt where job_id = ?1 and stage between ?2 and ?3
              and (irregular or not ?4) and (has_log or not ?5)
            """;

    Optional<AttemptEntity> findById(AttemptEntity.Key id);

    @NativeQuery("select content from attempt where job_id = ?1 and live")
    List<String> live(String jobId);

    @NativeQuery("select content" + MATCHING
            + "order by job_id, stage, task, version offset ?6 rows fetch first ?7 rows only")
    List<String> matching(
            String jobId,
            int firstStage,
            int lastStage,
            boolean onlyIrregular,
            boolean onlyWithLog,
            long offset,
            int limit);

    @NativeQuery("""
            select content from attempt where job_id = ?1 and stage = ?2 and task >= ?3 and task < ?4
            order by job_id, stage, task, version
            """)
    List<String> ofTasks(String jobId, int stage, int fromTask, int toTaskExclusive);

    @NativeQuery("select count(*)" + MATCHING)
    long totalMatching(String jobId, int firstStage, int lastStage, boolean onlyIrregular, boolean onlyWithLog);
}
