/** The built-in jobs. They use the public API and nothing else. */
@NullMarked
package dev.fanfold.jobs;

import org.jspecify.annotations.NullMarked;
