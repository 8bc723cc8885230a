/** Runs users' executables and makes sure that none outlives its task. */
@NullMarked
package dev.fanfold.jobs.command;

import org.jspecify.annotations.NullMarked;
