/** The coordinator's and the worker's loops, and the local runner that joins them in one process. */
@NullMarked
package dev.fanfold.runtime;

import org.jspecify.annotations.NullMarked;
