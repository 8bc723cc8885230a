package dev.fanfold.coordinator.store;

import java.util.List;
import org.springframework.data.jpa.repository.NativeQuery;
import org.springframework.data.repository.Repository;

/** Reads tasks. */
interface TaskRepository extends Repository<TaskEntity, TaskEntity.Key> {
    @NativeQuery("select * from task where job_id = ?1")
    List<TaskEntity> ofJob(String jobId);

    @NativeQuery("""
            select * from task where job_id = ?1 and stage = ?2 and task >= ?3
            order by job_id, stage, task fetch first ?4 rows only
            """)
    List<TaskEntity> ofStage(String jobId, int stage, int fromTask, int limit);
}
