/** Runs a job in this process, on the same coordinator and worker as a cluster, with no broker or database. */
@NullMarked
package dev.fanfold.runtime.local;

import org.jspecify.annotations.NullMarked;
