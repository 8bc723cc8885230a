/** Turns any number of attempts into a bounded number of shapes. Positions are percentages of a chart. */
@NullMarked
package dev.fanfold.page.chart;

import org.jspecify.annotations.NullMarked;
