/** The commands that start servers. */
@NullMarked
package dev.fanfold.cli.cluster;

import org.jspecify.annotations.NullMarked;
