/** Finds the columns of rows, and types that lose nothing of their values. */
@NullMarked
package dev.fanfold.table.schema;

import org.jspecify.annotations.NullMarked;
