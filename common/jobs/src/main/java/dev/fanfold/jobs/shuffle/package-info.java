/** The job that puts records in a random order. */
@NullMarked
package dev.fanfold.jobs.shuffle;

import org.jspecify.annotations.NullMarked;
