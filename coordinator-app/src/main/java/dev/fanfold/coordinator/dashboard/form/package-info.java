/** The form that submits a built-in job. */
@NullMarked
package dev.fanfold.coordinator.dashboard.form;

import org.jspecify.annotations.NullMarked;
