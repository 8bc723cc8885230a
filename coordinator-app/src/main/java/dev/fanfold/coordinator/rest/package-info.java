/** The REST API. */
@NullMarked
package dev.fanfold.coordinator.rest;

import org.jspecify.annotations.NullMarked;
