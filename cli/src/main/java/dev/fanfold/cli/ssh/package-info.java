/** Runs workers on other machines, through the system's SSH. */
@NullMarked
package dev.fanfold.cli.ssh;

import org.jspecify.annotations.NullMarked;
