/** Sort keys in the notation of Unix sort, and their encoding as bytes that sort the same way. */
@NullMarked
package dev.fanfold.jobs.keys;

import org.jspecify.annotations.NullMarked;
