/** Decides what runs when, and whose result counts. It has no I/O, clock or threads: time is an argument. */
@NullMarked
package dev.fanfold.scheduler;

import org.jspecify.annotations.NullMarked;
