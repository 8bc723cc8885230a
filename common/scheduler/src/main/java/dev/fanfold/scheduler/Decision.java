package dev.fanfold.scheduler;

import dev.fanfold.scheduler.row.Changes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What follows from a batch of events. The effects may begin only once the changes are durable.
 *
 * @param changes null if nothing has happened that is worth a transaction
 */
public record Decision(@Nullable Changes changes, List<Effect> effects) {}
