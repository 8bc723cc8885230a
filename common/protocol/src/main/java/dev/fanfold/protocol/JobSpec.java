package dev.fanfold.protocol;

import java.net.URI;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Everything a user asks of one job. The same value runs locally and on a cluster.
 *
 * @param job a built-in job's name, or the name of a class in {@code jars}
 * @param name the user's label; submitting it again gives the same job
 * @param params what {@code Plan.param} returns; a built-in job's options, by their long names without dashes
 * @param workingDirectory what relative inputs are resolved against; ends with a slash
 * @param jars the job's class path
 * @param files side files, which tasks see under their names
 * @param output where the parts go, or null for one ordered stream that the client copies
 */
public record JobSpec(
        String job,
        @Nullable String name,
        Map<String, List<String>> params,
        URI workingDirectory,
        List<InputSpec> inputs,
        List<Attachment> jars,
        List<Attachment> files,
        ReadOptions read,
        @Nullable OutputSpec output,
        Parallelism parallelism,
        Policy policy) {
    /** The built-in job that runs a script. */
    public static final String SCRIPT_JOB = "python";

    /** Its parameter that says which side file is the script. */
    public static final String SCRIPT = "script";

    /** Returns the name of the script that this job runs, or null if it is no such job. */
    public @Nullable String script() {
        List<String> names = params.getOrDefault(SCRIPT, List.of());
        return job.equals(SCRIPT_JOB) && jars.isEmpty() && !names.isEmpty() ? names.get(0) : null;
    }

    public JobSpec withParams(Map<String, List<String>> other) {
        return new JobSpec(job, name, other, workingDirectory, inputs, jars, files, read, output, parallelism, policy);
    }

    /** Returns this as if {@code --overwrite} had been given. */
    public JobSpec overwriting() {
        OutputSpec replaced = output == null
                ? null
                : new OutputSpec(
                        output.directory(), true, output.allowEmpty(), output.compression(), output.partBytes());
        return new JobSpec(
                job, name, params, workingDirectory, inputs, jars, files, read, replaced, parallelism, policy);
    }
}
