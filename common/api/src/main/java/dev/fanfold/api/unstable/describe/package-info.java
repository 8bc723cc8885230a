/** How a built-in job states its name, help and options once, for itself and for every front end. */
@NullMarked
package dev.fanfold.api.unstable.describe;

import org.jspecify.annotations.NullMarked;
