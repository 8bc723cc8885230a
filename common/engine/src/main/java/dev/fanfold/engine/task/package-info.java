/** What one execution of a task owns: its disk space, counters and log. */
@NullMarked
package dev.fanfold.engine.task;

import org.jspecify.annotations.NullMarked;
