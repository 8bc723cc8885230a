package dev.fanfold.coordinator.upload;

import java.net.URI;

/**
 * Stored content.
 *
 * @param sha256 in lower-case hex
 * @param location where workers read it
 */
public record Upload(String sha256, long bytes, URI location) {}
