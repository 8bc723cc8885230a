/** The options that the table jobs share. */
@NullMarked
package dev.fanfold.jobs.rows;

import org.jspecify.annotations.NullMarked;
