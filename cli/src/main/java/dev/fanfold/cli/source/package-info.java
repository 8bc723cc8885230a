/** Jobs that are given as source files: what travels with a Python script, and compiling Java. */
@NullMarked
package dev.fanfold.cli.source;

import org.jspecify.annotations.NullMarked;
