/** Values as bytes that sort and match as the values do. */
@NullMarked
package dev.fanfold.table.key;

import org.jspecify.annotations.NullMarked;
