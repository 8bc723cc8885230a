/** Reads a file of any format as batches of rows. */
@NullMarked
package dev.fanfold.table.read;

import org.jspecify.annotations.NullMarked;
