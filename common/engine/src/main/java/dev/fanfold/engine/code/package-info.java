/** Finds a job's code and side files, and keeps them while tasks need them. */
@NullMarked
package dev.fanfold.engine.code;

import org.jspecify.annotations.NullMarked;
