/** What users see of jobs, attempts and workers. The same values serve a local run and REST, and map plainly to JSON. */
@NullMarked
package dev.fanfold.scheduler.status;

import org.jspecify.annotations.NullMarked;
