/** Reads CSV, TSV and JSON Lines, as borrowed rows or into a job's own records. */
@NullMarked
package dev.fanfold.engine.table;

import org.jspecify.annotations.NullMarked;
