/** Puts readers, surveys and writers together into the steps that table jobs share. */
@NullMarked
package dev.fanfold.table.plan;

import org.jspecify.annotations.NullMarked;
