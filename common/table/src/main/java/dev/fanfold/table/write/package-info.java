/** Writes rows as CSV, TSV, JSON Lines and Parquet. */
@NullMarked
package dev.fanfold.table.write;

import org.jspecify.annotations.NullMarked;
