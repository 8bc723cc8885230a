package dev.fanfold.runtime;

import dev.fanfold.api.UsageException;
import dev.fanfold.api.unstable.describe.JobDescription;
import dev.fanfold.api.unstable.describe.JobDraft;
import dev.fanfold.api.unstable.describe.JobDraft.InputPath;
import dev.fanfold.protocol.InputSpec;
import dev.fanfold.protocol.ReadOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The parts of a job's spec that a built-in job's options bear on. Every front end passes them through the job. */
public record JobArguments(Map<String, List<String>> params, List<InputSpec> inputs, ReadOptions read) {
    /**
     * Returns these arguments as the job's tasks need them.
     *
     * @throws UsageException naming the option that is wrong
     */
    public JobArguments completedBy(JobDescription job) {
        List<InputPath> paths = new ArrayList<>();
        for (InputSpec input : inputs) {
            paths.add(new InputPath(input.input(), input.path()));
        }
        JobDraft draft = new JobDraft(params, paths, read.maxBadRecords());
        job.complete(draft);
        List<InputSpec> all = new ArrayList<>(inputs);
        for (InputPath added : draft.addedInputs()) {
            all.add(new InputSpec(added.input(), added.path(), null));
        }
        return new JobArguments(draft.params(), all, read.withMaxBadRecords(draft.maxBadRecords()));
    }
}
