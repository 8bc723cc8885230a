/** What a job asks of a table: columns, functions of them, and conditions. */
@NullMarked
package dev.fanfold.table.query;

import org.jspecify.annotations.NullMarked;
