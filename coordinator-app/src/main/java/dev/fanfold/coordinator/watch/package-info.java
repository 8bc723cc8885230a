/** The coordinator's metrics and log lines. */
@NullMarked
package dev.fanfold.coordinator.watch;

import org.jspecify.annotations.NullMarked;
