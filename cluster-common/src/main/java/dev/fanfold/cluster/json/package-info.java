/** The JSON of messages and stored rows. */
@NullMarked
package dev.fanfold.cluster.json;

import org.jspecify.annotations.NullMarked;
