package dev.fanfold.engine.kept;

import static dev.fanfold.engine.kept.Shelves.ifPossible;

import dev.fanfold.api.Text;
import dev.fanfold.engine.flow.Stage;
import dev.fanfold.engine.kept.KeptEntry.Item;
import dev.fanfold.engine.output.TaskResultFiles;
import dev.fanfold.engine.plan.ResumedPlan;
import dev.fanfold.engine.plan.StoredPlan;
import dev.fanfold.engine.shuffle.Partitioning;
import dev.fanfold.engine.shuffle.Run;
import dev.fanfold.engine.shuffle.RunFileReader;
import dev.fanfold.engine.task.Dependencies;
import dev.fanfold.engine.task.TaskResources;
import dev.fanfold.protocol.Assignment;
import dev.fanfold.protocol.Counters;
import dev.fanfold.protocol.Kept;
import dev.fanfold.protocol.TaskOutput;
import dev.fanfold.storage.output.PartLists;
import dev.fanfold.storage.output.StagedPart;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Keeps one task's result, or finds it in an earlier run. What is found is kept anew, so the earlier run can go. */
public final class KeptTask {
    private final Assignment assignment;
    private final TaskResources resources;
    private final Kept kept;
    private final TaskKey key;
    private final String name;
    private final Shelves shelves;

    /** Makes a task's output of an entry in an earlier run. */
    @FunctionalInterface
    private interface Restorer {
        TaskOutput restore(URI run, KeptEntry entry) throws IOException;
    }

    private KeptTask(TaskResources resources, Kept kept, TaskKey key, String name) {
        this.assignment = key.assignment();
        this.resources = resources;
        this.kept = kept;
        this.key = key;
        this.name = name;
        this.shelves = new Shelves(resources, kept, assignment.spec());
    }

    /** Returns null if the task is not kept. {@code partitioning} is null in the last stage. */
    public static @Nullable KeptTask of(
            Assignment assignment,
            TaskResources resources,
            StoredPlan plan,
            Stage stage,
            @Nullable Partitioning partitioning) {
        Kept kept = assignment.kept();
        TaskKey key = new TaskKey(assignment, plan, stage);
        String name = kept == null ? null : key.name(partitioning);
        return kept == null || name == null ? null : new KeptTask(resources, kept, key, name);
    }

    public static void keepPlan(Assignment assignment, TaskResources resources, URI plan, boolean guesses) {
        Kept kept = assignment.kept();
        if (kept != null) {
            ifPossible(() -> new Shelves(resources, kept, assignment.spec()).putPlan(plan, guesses));
        }
    }

    /** Returns the task's output, with its counters, after putting its shuffle file in place; or null. */
    public @Nullable TaskOutput findShuffle(URI data, int partitions) {
        return find((run, entry) -> {
            Item file = entry.objects().get(0);
            TaskOutput output = new TaskOutput(
                    data, file.bytes(), file.checksum(), file.records(), null, Map.of(), List.of(), null);
            try {
                shelves.fetch(run, file, data, false);
                check(data, partitions);
            } catch (NoSuchFileException gone) {
                if (!canGoWithoutFile()) {
                    throw gone;
                }
                ifPossible(() -> shelves.put(name, entry));
                return output;
            } catch (IOException damaged) {
                resources.storage().delete(data);
                throw damaged;
            }
            putShuffle(entry, output);
            return output;
        });
    }

    /**
     * If no input has changed, the readers of a shuffle file most likely find their own results, and need only its
     * checksum. One that does not reports the file as lost, and this task then runs under a later version.
     */
    private boolean canGoWithoutFile() {
        StoredPlan plan = key.plan();
        return assignment.version() == 1
                && new ResumedPlan(resources, kept, plan.guesses(), plan.stageCount()).hasSameInputAs(plan);
    }

    private void check(URI shuffle, int partitions) throws IOException {
        for (int partition = 0; partition < partitions; partition++) {
            try (Run pairs = new RunFileReader(
                    resources,
                    shuffle,
                    partition,
                    partitions,
                    message -> new UncheckedIOException(new IOException(message)))) {
                pairs.drainTo((pairKey, value) -> {});
            } catch (UncheckedIOException e) {
                throw e.getCause();
            }
        }
    }

    /** Returns the task's output, with its counters, after staging its parts under their new stem; or null. */
    public @Nullable TaskOutput findResult(TaskResultFiles result, String stem) {
        return find((run, entry) -> {
            boolean durable = assignment.spec().output() != null;
            List<StagedPart> parts = new ArrayList<>();
            Path added = entry.files().isEmpty() ? null : resources.directory("reused");
            try {
                for (Item part : entry.objects()) {
                    URI source = PartLists.source(result.data(), parts.size());
                    shelves.fetchChecked(run, part, source, durable);
                    int start = part.name().lastIndexOf('/') + 1;
                    String renamed = part.name().substring(0, start)
                            + stem
                            + part.name().substring(start + entry.inline().length());
                    parts.add(new StagedPart(renamed, source, part.bytes(), part.records(), part.checksum()));
                }
                if (added != null) {
                    shelves.fetchFiles(run, entry.files(), added);
                }
            } catch (IOException e) {
                result.delete();
                throw e;
            }
            putResult(entry, stem, parts, added);
            return result.report(parts, added);
        });
    }

    public void keepShuffle(TaskOutput output) {
        KeptEntry entry = finished();
        if (entry != null) {
            putShuffle(entry, output);
        }
    }

    public void keepResult(String stem, List<StagedPart> parts, @Nullable Path added) {
        KeptEntry entry = finished();
        if (entry != null) {
            putResult(entry, stem, parts, added);
        }
    }

    /** Returns null for a task that has skipped records, which another try may mend, or that has read unplanned files. */
    private @Nullable KeptEntry finished() {
        Map<String, Long> counters = resources.counters().all();
        int kinds = resources.dependencies().kinds();
        if (counters.containsKey(Counters.BAD_RECORDS) || Dependencies.Kind.OTHER_FILE.isIn(kinds)) {
            return null;
        }
        Map<String, Long> filesByInput = resources.dependencies().filesByInput();
        return new KeptEntry(
                kinds, filesByInput, key.proof(kinds, filesByInput), new Text(), counters, List.of(), List.of());
    }

    private void putShuffle(KeptEntry entry, TaskOutput output) {
        StagedPart file = new StagedPart("", output.location(), output.bytes(), output.records(), output.checksum());
        ifPossible(() -> shelves.put(name, entry.with(new Text(), List.of(shelves.hold(Kept.MAPS, file)), List.of())));
    }

    private void putResult(KeptEntry entry, String stem, List<StagedPart> parts, @Nullable Path added) {
        ifPossible(() -> {
            List<Item> held = new ArrayList<>();
            for (StagedPart part : parts) {
                held.add(shelves.hold(Kept.HELD, part));
            }
            shelves.put(name, entry.with(Text.of(stem), held, shelves.holdFiles(added, entry.files())));
        });
    }

    private @Nullable TaskOutput find(Restorer restorer) {
        boolean wasFinished = false;
        for (URI run : kept.earlier()) {
            try {
                KeptEntry entry = shelves.entry(run, name);
                if (entry.proof().equals(key.proof(entry.kinds(), entry.filesByInput()))) {
                    wasFinished = true;
                    Map<String, Long> counters = new TreeMap<>(entry.counters());
                    counters.remove(Counters.REDONE_TASKS);
                    counters.put(Counters.REUSED_TASKS, 1L);
                    return restorer.restore(run, entry).with(counters, List.of(), null);
                }
            } catch (IOException missingOrDamaged) {
                // An older run may have it.
            }
        }
        if (wasFinished) {
            resources.counters().add(Counters.REDONE_TASKS, 1);
        }
        return null;
    }
}
