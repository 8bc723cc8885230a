/** The values that clients, the scheduler and the engine exchange. All are immutable and map plainly to JSON. */
@NullMarked
package dev.fanfold.protocol;

import org.jspecify.annotations.NullMarked;
