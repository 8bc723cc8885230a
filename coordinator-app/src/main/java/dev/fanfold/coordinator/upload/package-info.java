/** Jars, side files and standard input, stored under the digest of their content. */
@NullMarked
package dev.fanfold.coordinator.upload;

import org.jspecify.annotations.NullMarked;
