/** The loop around the scheduler: events in, one transaction a batch, then messages, manifests, commits and clean-up. */
@NullMarked
package dev.fanfold.runtime.coordinator;

import org.jspecify.annotations.NullMarked;
