/** Where the coordinator keeps its rows. */
@NullMarked
package dev.fanfold.runtime.store;

import org.jspecify.annotations.NullMarked;
