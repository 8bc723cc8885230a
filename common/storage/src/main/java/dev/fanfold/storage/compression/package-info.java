/** Compressed input and output. */
@NullMarked
package dev.fanfold.storage.compression;

import org.jspecify.annotations.NullMarked;
