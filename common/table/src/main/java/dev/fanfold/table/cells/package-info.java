/** Reads a result back as cells of text, for people to look at. Unlike the readers of input, it passes over no row. */
@NullMarked
package dev.fanfold.table.cells;

import org.jspecify.annotations.NullMarked;
