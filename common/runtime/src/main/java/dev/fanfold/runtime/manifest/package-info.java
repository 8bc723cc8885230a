/** How a stage's manifest gets from the coordinator to the workers. */
@NullMarked
package dev.fanfold.runtime.manifest;

import org.jspecify.annotations.NullMarked;
