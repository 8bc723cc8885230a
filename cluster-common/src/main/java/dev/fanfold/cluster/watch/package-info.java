/** What both processes tell their operator: health and log lines. */
@NullMarked
package dev.fanfold.cluster.watch;

import org.jspecify.annotations.NullMarked;
