/** What clients can do with jobs, whether they come by REST or by the dashboard. */
@NullMarked
package dev.fanfold.coordinator.job;

import org.jspecify.annotations.NullMarked;
