package dev.fanfold.cli.hadoop;

import dev.fanfold.protocol.OutputSpec;
import dev.fanfold.protocol.Policy;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a Hadoop Streaming command line asks of the {@code stream} job. What is null is left to Fanfold.
 *
 * @param files the side files, by the names that commands see
 */
public record StreamingJob(
        Map<String, List<String>> params,
        List<String> inputs,
        String output,
        @Nullable Integer reducers,
        Map<String, Path> files,
        @Nullable Long splitBytes,
        OutputSpec.Compression compression,
        Policy policy) {}
