/** Batches of rows, whose columns are loaded when they are wanted. */
@NullMarked
package dev.fanfold.table.batch;

import org.jspecify.annotations.NullMarked;
