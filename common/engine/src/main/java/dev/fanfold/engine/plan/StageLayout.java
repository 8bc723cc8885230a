package dev.fanfold.engine.plan;

import dev.fanfold.api.Text;
import java.util.List;

/**
 * What the plan fixes for one stage.
 *
 * @param firstPartition for a stage that reads files, the partition of the stored plan with its first task's slices
 * @param boundaries for a stage that reads ranges of keys, where each task's range but the first starts
 */
public record StageLayout(int tasks, int firstPartition, List<Text> boundaries) {}
