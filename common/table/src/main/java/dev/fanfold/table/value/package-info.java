/** Single values and names: how they are parsed, matched and quoted in messages. */
@NullMarked
package dev.fanfold.table.value;

import org.jspecify.annotations.NullMarked;
