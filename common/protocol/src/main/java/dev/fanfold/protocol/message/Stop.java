package dev.fanfold.protocol.message;

import java.util.List;

/**
 * Tells every worker that these attempts are no longer live: it stops those it runs, and skips those it gets later. For
 * a {@linkplain AttemptId#wholeJob whole job}, it unloads that job's code.
 */
public record Stop(List<AttemptId> attempts) {}
