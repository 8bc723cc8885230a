/** The loop around the engine: slots, heartbeats, stops, timeouts and reports. */
@NullMarked
package dev.fanfold.runtime.worker;

import org.jspecify.annotations.NullMarked;
