/** What job authors compile against. Start at {@link dev.fanfold.api.Job}. */
@NullMarked
package dev.fanfold.api;

import org.jspecify.annotations.NullMarked;
