/** Jobs on the words of text. */
@NullMarked
package dev.fanfold.jobs.words;

import org.jspecify.annotations.NullMarked;
