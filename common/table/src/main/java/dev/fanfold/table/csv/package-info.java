/** The syntax of CSV and TSV in a known dialect. Nothing here guesses. */
@NullMarked
package dev.fanfold.table.csv;

import org.jspecify.annotations.NullMarked;
