/** Checks a job's output directory, and commits the winners' parts to it. */
@NullMarked
package dev.fanfold.storage.output;

import org.jspecify.annotations.NullMarked;
