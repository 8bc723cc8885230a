/** Turns rows into a job's records, and records into rows. */
@NullMarked
package dev.fanfold.table.record;

import org.jspecify.annotations.NullMarked;
