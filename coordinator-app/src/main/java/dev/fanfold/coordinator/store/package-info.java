/** The rows, on H2 or PostgreSQL. */
@NullMarked
package dev.fanfold.coordinator.store;

import org.jspecify.annotations.NullMarked;
