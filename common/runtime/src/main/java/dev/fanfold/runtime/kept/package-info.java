/** Decides which earlier runs a job may resume, and how long their work stays. */
@NullMarked
package dev.fanfold.runtime.kept;

import org.jspecify.annotations.NullMarked;
