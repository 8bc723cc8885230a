/** Sorts, combines, stores and merges pairs of bytes within a memory budget. */
@NullMarked
package dev.fanfold.engine.shuffle;

import org.jspecify.annotations.NullMarked;
