/** Makes a jar of a job's Java sources, for the command line and the dashboard. */
@NullMarked
package dev.fanfold.runtime.source;

import org.jspecify.annotations.NullMarked;
