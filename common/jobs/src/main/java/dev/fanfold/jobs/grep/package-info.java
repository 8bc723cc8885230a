/** The grep job. A prefilter finds lines that hold what every match needs, and a lazy DFA decides on those. */
@NullMarked
package dev.fanfold.jobs.grep;

import org.jspecify.annotations.NullMarked;
