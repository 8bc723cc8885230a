/** JMH benchmarks of the code that runs once for each record. */
@NullMarked
package dev.fanfold.kernels;

import org.jspecify.annotations.NullMarked;
