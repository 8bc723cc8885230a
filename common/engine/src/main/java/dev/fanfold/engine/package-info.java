/** Runs one task: read, map, combine, sort, shuffle, reduce, write. */
@NullMarked
package dev.fanfold.engine;

import org.jspecify.annotations.NullMarked;
