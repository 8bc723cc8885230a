/** Translates a Hadoop Streaming command line into a run of the {@code stream} job. */
@NullMarked
package dev.fanfold.cli.hadoop;

import org.jspecify.annotations.NullMarked;
