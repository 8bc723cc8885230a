/** Implements the job API: turns a job's steps into stages. */
@NullMarked
package dev.fanfold.engine.flow;

import org.jspecify.annotations.NullMarked;
