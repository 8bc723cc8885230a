package dev.fanfold.runtime.coordinator;

import dev.fanfold.protocol.JobSpec;
import dev.fanfold.protocol.PlanSummary;
import dev.fanfold.protocol.TaskOutput;
import dev.fanfold.protocol.message.AttemptId;
import dev.fanfold.protocol.message.Manifest;
import dev.fanfold.runtime.store.StateStore;
import dev.fanfold.scheduler.CommitOutcome;
import dev.fanfold.scheduler.Effect;
import dev.fanfold.scheduler.JobRun;
import java.io.IOException;
import java.net.URI;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Shared storage in which files vanish. Every file knows which execution wrote it, and from what. */
final class SimulatedStorage {
    private final Map<URI, Content> files = new LinkedHashMap<>();
    private final Map<URI, Content> everWritten = new HashMap<>();
    private final Map<URI, Manifest> manifests = new LinkedHashMap<>();
    private final Map<String, List<TaskOutput>> committed = new HashMap<>();
    private final Map<String, Integer> faultsByJob = new HashMap<>();
    private final Agenda agenda;
    private int names;

    /**
     * A plan, a shuffle file or a part.
     *
     * @param keys each record's key, which decides its partition; null if the file was only named
     * @param sources the files that its execution read
     */
    record Content(
            AttemptId writer, PlanSummary plan, Map<Integer, Integer> keys, List<Content> sources, long checksum) {
        static Content of(AttemptId writer, PlanSummary plan, Map<Integer, Integer> keys, List<Content> sources) {
            return new Content(writer, plan, keys, sources, checksumOf(plan, keys));
        }

        static long checksumOf(PlanSummary plan, Map<Integer, Integer> keys) {
            long sum = 0;
            for (PlanSummary.Stage stage : plan == null ? List.<PlanSummary.Stage>of() : plan.stages()) {
                sum = sum * 1_000_003 + stage.tasks();
            }
            for (Map.Entry<Integer, Integer> key : keys.entrySet()) {
                sum = (sum * 1_000_003 + key.getKey()) * 1_000_003 + key.getValue();
            }
            return sum;
        }
    }

    SimulatedStorage(Agenda agenda) {
        this.agenda = agenda;
    }

    URI write(URI directory, Content content) {
        URI name = nameOnly(directory, content);
        files.put(name, content);
        return name;
    }

    /** Names a file that a task reports without having it. */
    URI nameOnly(URI directory, Content content) {
        URI name = URI.create(directory.toString() + ++names);
        everWritten.put(name, content);
        return name;
    }

    Content read(URI name) {
        return files.get(name);
    }

    Content history(URI name) {
        return everWritten.get(name);
    }

    Manifest manifest(URI name) {
        return manifests.get(name);
    }

    /** Returns the records in a job's output, or null if it has none. */
    List<Integer> output(String jobId) {
        List<TaskOutput> parts = committed.get(jobId);
        return parts == null
                ? null
                : parts.stream()
                        .flatMap(part -> history(part.location()).keys.keySet().stream())
                        .sorted()
                        .toList();
    }

    void loseAFile() {
        Map<URI, ?> kind = agenda.chance(0.2) ? manifests : files;
        if (!kind.isEmpty()) {
            URI name = agenda.oneOf(List.copyOf(kind.keySet()));
            kind.remove(name);
            noteFault(name.getHost());
        }
    }

    private void noteFault(String jobId) {
        faultsByJob.merge(jobId, 1, Integer::sum);
    }

    int faults(String jobId) {
        return faultsByJob.getOrDefault(jobId, 0);
    }

    /** Returns one coordinator's view. {@code mayCrash} is called between any two steps. */
    JobFiles forCoordinator(Runnable mayCrash) {
        return new JobFiles() {
            @Override
            public String outputKey(JobSpec spec) {
                return spec.name() + "/";
            }

            @Override
            public URI freeze(Effect.Freeze stage) throws IOException {
                mayCrash.run();
                if (agenda.fault(0.02)) {
                    noteFault(stage.job().jobId());
                    throw new IOException("No space left on device");
                }
                URI work = directory(stage.job(), "work");
                URI name = URI.create(work.toString() + ++names);
                URI written = stage.last() ? directory(stage.job(), "parts") : work;
                manifests.put(
                        name, new Manifest(stage.job().spec(), stage.plan(), stage.upstream(), written, work, null));
                mayCrash.run();
                return name;
            }

            @Override
            public Map<Integer, URI> missing(Effect.Audit audit) {
                mayCrash.run();
                Map<Integer, URI> missing = new TreeMap<>();
                audit.winners().forEach((task, winner) -> missing.put(task, winner.location()));
                missing.values().removeIf(files::containsKey);
                return missing;
            }

            @Override
            public CommitOutcome commit(Effect.Commit commit) {
                mayCrash.run();
                String jobId = commit.job().jobId();
                if (agenda.fault(0.1)) {
                    noteFault(jobId);
                    return new CommitOutcome.Failed("Input/output error");
                }
                if (!commit.parts().equals(committed.get(jobId))) {
                    for (int task = 0; task < commit.parts().size(); task++) {
                        if (!files.containsKey(commit.parts().get(task).location())) {
                            return new CommitOutcome.PartLost(task, "A part is missing.");
                        }
                    }
                    committed.put(jobId, commit.parts());
                }
                mayCrash.run();
                deleteParts(commit.job());
                mayCrash.run();
                return new CommitOutcome.Done(null);
            }

            @Override
            public void deleteWork(JobRun job) {
                delete(directory(job, "work"));
            }

            @Override
            public void deleteParts(JobRun job) {
                delete(directory(job, "parts"));
            }

            private void delete(URI directory) {
                mayCrash.run();
                files.keySet().removeIf(name -> name.toString().startsWith(directory.toString()));
                manifests.keySet().removeIf(name -> name.toString().startsWith(directory.toString()));
            }

            @Override
            public void deleteLogs(String jobId) {}

            @Override
            public void deleteOrphans(StateStore store) {}
        };
    }

    private static URI directory(JobRun job, String kind) {
        return URI.create("simulated://" + job.jobId() + "/" + job.run() + "/" + kind + "/");
    }
}
