/** Tables: where the engine gets their formats. */
@NullMarked
package dev.fanfold.table;

import org.jspecify.annotations.NullMarked;
