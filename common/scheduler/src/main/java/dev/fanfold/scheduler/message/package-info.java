/** What the coordinator and its workers say to each other. Messages hold references, never data. */
@NullMarked
package dev.fanfold.scheduler.message;

import org.jspecify.annotations.NullMarked;
