/** The worker's process: it takes tasks from the broker while it can see the shared storage. */
@NullMarked
package dev.fanfold.worker;

import org.jspecify.annotations.NullMarked;
