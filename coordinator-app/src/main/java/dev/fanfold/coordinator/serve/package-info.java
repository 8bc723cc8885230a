/** Serves storage to the workers that do not share it. */
@NullMarked
package dev.fanfold.coordinator.serve;

import org.jspecify.annotations.NullMarked;
