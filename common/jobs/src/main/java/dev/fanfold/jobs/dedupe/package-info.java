/** The job that drops equal and similar records. docs/architecture.md draws its stages. */
@NullMarked
package dev.fanfold.jobs.dedupe;

import org.jspecify.annotations.NullMarked;
