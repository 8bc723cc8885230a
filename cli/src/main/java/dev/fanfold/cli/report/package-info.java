/** How jobs are shown: progress, summaries, tables and JSON. */
@NullMarked
package dev.fanfold.cli.report;

import org.jspecify.annotations.NullMarked;
