/** What the coordinator and its workers say to each other. Messages hold references, never data. */
@NullMarked
package dev.fanfold.protocol.message;

import org.jspecify.annotations.NullMarked;
