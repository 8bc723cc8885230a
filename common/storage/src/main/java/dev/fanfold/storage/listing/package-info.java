/** Turns input arguments into files. */
@NullMarked
package dev.fanfold.storage.listing;

import org.jspecify.annotations.NullMarked;
