package dev.fanfold.engine;

import java.nio.file.Path;

/**
 * What an engine may use of its machine.
 *
 * @param memoryBytesPerTask the budget for one task's buffers and tables
 * @param scratch a local directory for spills, work directories and copies of attachments
 */
public record EngineSettings(long memoryBytesPerTask, Path scratch) {}
