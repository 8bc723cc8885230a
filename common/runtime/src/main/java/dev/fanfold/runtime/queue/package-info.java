/** The two ends of the broker. It only carries: any message may be lost. */
@NullMarked
package dev.fanfold.runtime.queue;

import org.jspecify.annotations.NullMarked;
