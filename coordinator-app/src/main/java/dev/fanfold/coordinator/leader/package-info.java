/** Becoming the active coordinator, and what runs while this process is it. */
@NullMarked
package dev.fanfold.coordinator.leader;

import org.jspecify.annotations.NullMarked;
