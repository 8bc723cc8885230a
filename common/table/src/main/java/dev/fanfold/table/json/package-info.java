/** The syntax of JSON Lines. */
@NullMarked
package dev.fanfold.table.json;

import org.jspecify.annotations.NullMarked;
