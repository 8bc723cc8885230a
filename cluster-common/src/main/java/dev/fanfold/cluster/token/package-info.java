/** The shared secret that every HTTP route but health wants. */
@NullMarked
package dev.fanfold.cluster.token;

import org.jspecify.annotations.NullMarked;
