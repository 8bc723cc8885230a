/** Cuts input files into slices, and slices into records. */
@NullMarked
package dev.fanfold.engine.input;

import org.jspecify.annotations.NullMarked;
