/** The {@code groupby} job: counts, sums and the like for each group of a table's rows. */
@NullMarked
package dev.fanfold.jobs.groupby;

import org.jspecify.annotations.NullMarked;
