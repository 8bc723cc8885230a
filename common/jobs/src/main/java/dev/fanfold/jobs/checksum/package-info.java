/** The checksum job, which writes and checks the lists of GNU md5sum and its kin. */
@NullMarked
package dev.fanfold.jobs.checksum;

import org.jspecify.annotations.NullMarked;
