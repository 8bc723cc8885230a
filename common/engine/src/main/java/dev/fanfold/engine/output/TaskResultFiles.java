package dev.fanfold.engine.output;

import dev.fanfold.engine.failure.TaskFailure;
import dev.fanfold.engine.flow.JobDefinition;
import dev.fanfold.engine.flow.StageIo;
import dev.fanfold.engine.task.TaskResources;
import dev.fanfold.protocol.Assignment;
import dev.fanfold.protocol.Counters;
import dev.fanfold.protocol.OutputSpec;
import dev.fanfold.protocol.TaskOutput;
import dev.fanfold.protocol.TaskParts;
import dev.fanfold.storage.Storage;
import dev.fanfold.storage.output.PartLists;
import dev.fanfold.storage.output.StagedPart;
import dev.fanfold.storage.output.TaskFiles;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** All that one execution of a task of the last stage stores for the result. */
public final class TaskResultFiles {
    private final Assignment assignment;
    private final TaskResources resources;
    private final URI data;
    private final URI files;

    // These lie with the job's logs, which outlast the staging place, so that the result can be listed.
    private final URI list;
    private final URI addedList;

    public TaskResultFiles(Assignment assignment, TaskResources resources, URI data) {
        this.assignment = assignment;
        this.resources = resources;
        this.data = data;
        this.files = URI.create(assignment.prefix() + ".files/");
        this.list = URI.create(assignment.log() + ".parts");
        this.addedList = URI.create(assignment.log() + ".added");
    }

    public URI data() {
        return data;
    }

    /** Runs the job's last steps, and returns the parts that they stored, whose names start with the stem. */
    public List<StagedPart> write(JobDefinition job, StageIo io, String stem) throws Exception {
        OutputSpec directory = assignment.spec().output();
        try (PartStore store = new PartStore(resources, data, directory != null)) {
            ResultWriter writer = new ResultWriter(
                    directory, assignment.task(), store, job.settings().headerLine());
            job.around(io, () -> job.writer().run(io, writer));
            resources.throwIfFailed();
            try {
                return writer.finish(stem);
            } catch (IOException e) {
                throw TaskFailure.storage(e);
            }
        }
    }

    /** Removes what a failed execution has stored. */
    public void delete() throws IOException {
        resources.storage().delete(data);
        resources.storage().delete(files);
        resources.storage().delete(PartLists.laterParts(data));
    }

    /**
     * Stores the files that the task adds from a local directory, and describes them and the parts. The description has no counters, bad records and log.
     */
    public TaskOutput report(List<StagedPart> parts, @Nullable Path added) throws IOException {
        Storage storage = resources.storage();
        if (parts.isEmpty()) {
            storage.writeAll(data, new byte[0], assignment.spec().output() != null);
        }
        TaskFiles.Stored extra = added == null ? null : TaskFiles.store(storage, added, files, addedList);
        TaskParts reported = PartLists.report(storage, parts, extra == null ? 0 : extra.bytes(), list);
        if (extra != null) {
            reported = reported.with(new TaskParts.Added(extra.count(), addedList));
        }
        long records = parts.stream().mapToLong(StagedPart::records).sum();
        resources.counters().add(Counters.OUTPUT_RECORDS, records);
        resources.counters().add(Counters.OUTPUT_BYTES, reported.bytes());
        resources.counters().add(Counters.ADDED_FILES, extra == null ? 0 : extra.count());
        return new TaskOutput(
                data,
                parts.isEmpty() ? 0 : parts.get(0).bytes(),
                parts.isEmpty() ? 0 : parts.get(0).checksum(),
                records,
                extra == null ? null : files,
                extra == null ? null : extra.checksum(),
                reported,
                Map.of(),
                List.of(),
                null);
    }
}
