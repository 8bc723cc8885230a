package dev.fanfold.runtime;

import dev.fanfold.api.UsageException;
import dev.fanfold.api.unstable.describe.InstalledJobs;
import dev.fanfold.api.unstable.describe.JobDescription;
import dev.fanfold.api.unstable.describe.JobDraft;
import dev.fanfold.api.unstable.describe.JobDraft.InputPath;
import dev.fanfold.api.unstable.describe.Option;
import dev.fanfold.protocol.InputSpec;
import dev.fanfold.protocol.JobSpec;
import dev.fanfold.protocol.ReadOptions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The parts of a job's spec that a built-in job's options bear on. Every front end passes them through the job. */
public record JobArguments(Map<String, List<String>> params, List<InputSpec> inputs, ReadOptions read) {
    /** Returns a built-in job's spec with its arguments {@linkplain #completedBy completed}, and any other as it is. */
    public static JobSpec complete(JobSpec spec) {
        JobDescription job = builtIn(spec);
        return job == null ? spec : of(spec).completedBy(job).into(spec);
    }

    /** Returns whether a stored job, which need not have been completed, is the one that a spec asks for. */
    public static boolean isSameJob(JobSpec stored, JobSpec spec) {
        try {
            return stored.equals(spec) || asAsked(complete(stored)).equals(asAsked(spec));
        } catch (UsageException e) {
            return false;
        }
    }

    /** Leaves out what is filled in at submission. */
    private static JobSpec asAsked(JobSpec spec) {
        Map<String, List<String>> chosen = new HashMap<>(spec.params());
        chosen.keySet().removeAll(paramsThatAre(Option.Trait.DRAWN, spec));
        return (spec.policy().resume() == null ? spec : spec.overwriting()).withParams(chosen);
    }

    /** Returns the names of a built-in job's options that have a trait. */
    public static Set<String> paramsThatAre(Option.Trait trait, JobSpec spec) {
        JobDescription job = builtIn(spec);
        Set<String> names = new HashSet<>();
        for (Option<?> option : job == null ? List.<Option<?>>of() : job.options()) {
            if (option.is(trait)) {
                names.add(option.name());
            }
        }
        return names;
    }

    private static @Nullable JobDescription builtIn(JobSpec spec) {
        return spec.jars().isEmpty() ? InstalledJobs.find(spec.job()) : null;
    }

    private static JobArguments of(JobSpec spec) {
        return new JobArguments(spec.params(), spec.inputs(), spec.read());
    }

    private JobSpec into(JobSpec spec) {
        return new JobSpec(
                spec.job(),
                spec.name(),
                params,
                spec.workingDirectory(),
                inputs,
                spec.jars(),
                spec.files(),
                read,
                spec.output(),
                spec.parallelism(),
                spec.policy());
    }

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
