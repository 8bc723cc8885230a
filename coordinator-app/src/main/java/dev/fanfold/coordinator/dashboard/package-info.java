/** The pages that people watch a cluster on. */
@NullMarked
package dev.fanfold.coordinator.dashboard;

import org.jspecify.annotations.NullMarked;
