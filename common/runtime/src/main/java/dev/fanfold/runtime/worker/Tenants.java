package dev.fanfold.runtime.worker;

import dev.fanfold.engine.code.JobClassLoader;
import dev.fanfold.protocol.message.AttemptId;
import dev.fanfold.storage.DaemonThreads;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;

/**
 * The jobs that have run on a worker and are not known to have ended. Each has task threads of its own, since a thread
 * keeps a job's thread-local values, and through them its classes.
 */
final class Tenants {
    private final ThreadFactory taskThreads = new DaemonThreads("task");
    private final Map<String, Tenant> byJob = new HashMap<>();
    private boolean closed;

    private final class Tenant {
        private final ExecutorService threads = Executors.newCachedThreadPool(taskThreads);
        private AttemptId latest;
        private int running;

        Tenant(AttemptId first) {
            latest = first;
        }
    }

    /** @throws RejectedExecutionException after {@link #close} */
    synchronized void start(AttemptId attempt, Runnable task) {
        if (closed) {
            throw new RejectedExecutionException();
        }
        Tenant tenant = byJob.computeIfAbsent(attempt.jobId(), unused -> new Tenant(attempt));
        tenant.threads.execute(() -> {
            try {
                task.run();
            } finally {
                ended(tenant);
            }
        });
        tenant.latest = attempt;
        tenant.running++;
    }

    private synchronized void ended(Tenant tenant) {
        tenant.running--;
    }

    synchronized List<String> jobs() {
        return new ArrayList<>(byJob.keySet());
    }

    synchronized List<AttemptId> latestAttempts() {
        return byJob.values().stream().map(tenant -> tenant.latest).toList();
    }

    /** Forgets a job and interrupts the threads that it has started, unless a task of its runs. Returns whether it did. */
    synchronized boolean evict(String jobId) {
        Tenant tenant = byJob.get(jobId);
        if (tenant == null || tenant.running > 0) {
            return false;
        }
        byJob.remove(jobId);
        tenant.threads.shutdown();
        for (Thread thread : Threads.all()) {
            if (jobId.equals(JobClassLoader.jobOf(thread))) {
                thread.interrupt();
            }
        }
        return true;
    }

    /** Returns the threads that evicted jobs have left. */
    synchronized List<Thread> strays() {
        List<Thread> strays = new ArrayList<>();
        for (Thread thread : Threads.all()) {
            String jobId = JobClassLoader.jobOf(thread);
            if (jobId != null && !byJob.containsKey(jobId)) {
                strays.add(thread);
            }
        }
        return strays;
    }

    /** Starts no more tasks. */
    synchronized void close() {
        closed = true;
        byJob.values().forEach(tenant -> tenant.threads.shutdown());
    }
}
