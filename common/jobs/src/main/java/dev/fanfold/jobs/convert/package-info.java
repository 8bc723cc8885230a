/** The job convert. */
@NullMarked
package dev.fanfold.jobs.convert;

import org.jspecify.annotations.NullMarked;
