/** Keeps the results of finished tasks and units, and finds them again. */
@NullMarked
package dev.fanfold.engine.kept;

import org.jspecify.annotations.NullMarked;
