/** Storage that a coordinator serves over HTTP to workers that do not share it: both ends, and what they may exchange. */
@NullMarked
package dev.fanfold.storage.served;

import org.jspecify.annotations.NullMarked;
