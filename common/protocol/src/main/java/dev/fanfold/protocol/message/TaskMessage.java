package dev.fanfold.protocol.message;

import java.net.URI;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Asks whichever worker receives it to run one attempt.
 *
 * @param manifest names the job's spec and the winners that the task reads
 * @param slots how many tasks the cluster can run at once
 * @param alone whether nothing else may run on the worker meanwhile
 * @param avoid a worker that must hand the attempt back, because it runs the straggler that this one backs up
 * @param timeout how long the attempt may go without reading or emitting
 */
public record TaskMessage(
        AttemptId attempt,
        URI manifest,
        int slots,
        boolean alone,
        @Nullable String avoid,
        @Nullable Duration timeout) {}
