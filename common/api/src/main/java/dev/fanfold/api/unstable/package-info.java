/** Hooks for the built-in jobs. All in this package and below it may change or go in any release. */
@NullMarked
package dev.fanfold.api.unstable;

import org.jspecify.annotations.NullMarked;
