/** Kernels on byte arrays. They are unstable: any release may change them. */
@NullMarked
package dev.fanfold.api.unstable.bytes;

import org.jspecify.annotations.NullMarked;
