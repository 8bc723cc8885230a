/** The {@code sort} job. */
@NullMarked
package dev.fanfold.jobs.sort;

import org.jspecify.annotations.NullMarked;
