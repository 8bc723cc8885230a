/** The job join. */
@NullMarked
package dev.fanfold.jobs.join;

import org.jspecify.annotations.NullMarked;
