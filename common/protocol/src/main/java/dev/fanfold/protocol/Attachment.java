package dev.fanfold.protocol;

import java.net.URI;

/**
 * A jar or side file that travels with a job.
 *
 * @param name one path segment
 * @param sha256 of the content, in lower-case hex; workers cache by it
 */
public record Attachment(String name, URI location, String sha256) {}
