/** How a task fails. */
@NullMarked
package dev.fanfold.engine.failure;

import org.jspecify.annotations.NullMarked;
