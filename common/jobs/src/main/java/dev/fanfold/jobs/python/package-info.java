/** Runs a job that is written in Python. The other end of its frames is the library in the python directory. */
@NullMarked
package dev.fanfold.jobs.python;

import org.jspecify.annotations.NullMarked;
