/** The commands that start a job, on this machine or on a cluster. */
@NullMarked
package dev.fanfold.cli.run;

import org.jspecify.annotations.NullMarked;
