/** The {@code each} job, which runs a command once per file. */
@NullMarked
package dev.fanfold.jobs.each;

import org.jspecify.annotations.NullMarked;
