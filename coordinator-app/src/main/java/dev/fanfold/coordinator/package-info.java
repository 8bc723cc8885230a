/** The coordinator's process and its settings. */
@NullMarked
package dev.fanfold.coordinator;

import org.jspecify.annotations.NullMarked;
