/** Short messages, in place of stack traces, for a process that cannot start. */
@NullMarked
package dev.fanfold.cluster.startup;

import org.jspecify.annotations.NullMarked;
