/** What a writer of files and the engine know of each other. It is unstable: any release may change it. */
@NullMarked
package dev.fanfold.api.unstable.write;

import org.jspecify.annotations.NullMarked;
