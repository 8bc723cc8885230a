/** Guesses how a CSV file is laid out, and which of its rows are no data. */
@NullMarked
package dev.fanfold.table.layout;

import org.jspecify.annotations.NullMarked;
