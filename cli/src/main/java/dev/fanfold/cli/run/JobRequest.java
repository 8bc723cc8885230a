package dev.fanfold.cli.run;

import dev.fanfold.protocol.InputSpec;
import dev.fanfold.protocol.OutputSpec;
import dev.fanfold.protocol.Parallelism;
import dev.fanfold.protocol.Policy;
import dev.fanfold.protocol.ReadOptions;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A job as the command line gives it, before its jars, side files and piped input are put where tasks can read them.
 *
 * @param jars by the names that tasks see, in class path order
 * @param files by the names that tasks see
 * @param archives the names of the files that the job unpacks
 */
record JobRequest(
        String job,
        @Nullable String name,
        Map<String, List<String>> params,
        List<InputSpec> inputs,
        Map<String, Path> jars,
        Map<String, Path> files,
        List<String> archives,
        ReadOptions read,
        @Nullable OutputSpec output,
        Parallelism parallelism,
        Policy policy) {}
