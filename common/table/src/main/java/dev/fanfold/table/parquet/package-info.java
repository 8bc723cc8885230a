/** Reads and writes Parquet, a column at a time. Only a job that meets such a file loads this package and its libraries. */
@NullMarked
package dev.fanfold.table.parquet;

import org.jspecify.annotations.NullMarked;
