package dev.fanfold.cluster.amqp;

import java.net.URI;

/**
 * Tells workers where the shared storage is. One that can read the marker sees what the coordinator sees.
 *
 * @param marker an object whose name belongs to this cluster alone
 */
public record StorageNotice(URI root, URI marker) {}
