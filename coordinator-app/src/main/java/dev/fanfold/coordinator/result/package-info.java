/** Checks, previews and packs what jobs have written, for the dashboard and the REST API. */
@NullMarked
package dev.fanfold.coordinator.result;

import org.jspecify.annotations.NullMarked;
