/** The REST client, and the commands that manage a cluster's jobs. */
@NullMarked
package dev.fanfold.cli.client;

import org.jspecify.annotations.NullMarked;
