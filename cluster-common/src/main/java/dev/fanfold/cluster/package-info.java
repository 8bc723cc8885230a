/** What the coordinator and the worker share. */
@NullMarked
package dev.fanfold.cluster;

import org.jspecify.annotations.NullMarked;
