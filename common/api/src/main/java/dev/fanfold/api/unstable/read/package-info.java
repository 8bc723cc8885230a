/** What a file format and the engine know of each other. It is unstable: any release may change it. */
@NullMarked
package dev.fanfold.api.unstable.read;

import org.jspecify.annotations.NullMarked;
