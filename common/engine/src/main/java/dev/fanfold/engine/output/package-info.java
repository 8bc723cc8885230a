/** Writes one task's share of the result: its parts, in their folders and pieces. */
@NullMarked
package dev.fanfold.engine.output;

import org.jspecify.annotations.NullMarked;
