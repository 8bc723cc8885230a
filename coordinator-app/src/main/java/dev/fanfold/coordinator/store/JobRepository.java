package dev.fanfold.coordinator.store;

import java.util.List;
import java.util.Optional;
import org.springframework.data.jpa.repository.NativeQuery;
import org.springframework.data.repository.Repository;

/** Jobs. The queries in this package are SQL because loading the JPQL parsers would slow every start. */
interface JobRepository extends Repository<JobEntity, String> {
    JobEntity saveAndFlush(JobEntity job);

    Optional<JobEntity> findById(String id);

    @NativeQuery("select * from job where name = ?1 and state not in ('FAILED', 'CANCELLED')")
    Optional<JobEntity> named(String name);

    @NativeQuery("select * from job where request_key = ?1")
    Optional<JobEntity> requested(String requestKey);

    @NativeQuery("select * from job where ended = false order by id")
    List<JobEntity> live();

    @NativeQuery("select status from job order by id desc offset ?1 rows fetch first ?2 rows only")
    List<String> statuses(long offset, int limit);

    @NativeQuery("select status from job where state = ?1 order by id desc offset ?2 rows fetch first ?3 rows only")
    List<String> statusesIn(String state, long offset, int limit);

    @NativeQuery("select count(*) from job")
    long total();

    @NativeQuery("select count(*) from job where state = ?1")
    long totalIn(String state);

    /** An empty state stands for any. */
    @NativeQuery("""
            select status from job where position(?1 in search_text) > 0 and (?2 = '' or state = ?2)
            order by id desc offset ?3 rows fetch first ?4 rows only
            """)
    List<String> statusesMatching(String text, String state, long offset, int limit);

    @NativeQuery("select count(*) from job where position(?1 in search_text) > 0 and (?2 = '' or state = ?2)")
    long totalMatching(String text, String state);

    @NativeQuery(
            "select * from job where clean_up_at_millis <= ?1 order by clean_up_at_millis, id fetch first ?2 rows only")
    List<JobEntity> dueForCleanUp(long nowMillis, int limit);

    @NativeQuery("""
            select id from job
            where ended = true and clean_up_at_millis is null
              and (finished_at_millis < ?1
                   or id <= (select id from job order by id desc offset ?2 rows fetch first 1 rows only))
            order by id fetch first ?3 rows only
            """)
    List<String> prunable(long finishedBeforeMillis, int keep, int limit);

    @NativeQuery("select * from job where state <> 'SUCCEEDED' and id > ?1 order by id fetch first ?2 rows only")
    List<JobEntity> notSucceeded(String afterId, int limit);
}
