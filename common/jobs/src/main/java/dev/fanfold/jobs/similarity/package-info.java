/** How alike two texts are, by the runs of words that they share. */
@NullMarked
package dev.fanfold.jobs.similarity;

import org.jspecify.annotations.NullMarked;
