/** The durable state. The scheduler can be rebuilt from these rows alone. */
@NullMarked
package dev.fanfold.scheduler.row;

import org.jspecify.annotations.NullMarked;
