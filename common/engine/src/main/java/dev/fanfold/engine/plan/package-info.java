/** Plans a job: lists and splits its input, samples its keys and stores the result. */
@NullMarked
package dev.fanfold.engine.plan;

import org.jspecify.annotations.NullMarked;
