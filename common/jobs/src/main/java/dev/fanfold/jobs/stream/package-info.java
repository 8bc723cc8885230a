/** The {@code stream} job, which pipes lines through executables. */
@NullMarked
package dev.fanfold.jobs.stream;

import org.jspecify.annotations.NullMarked;
