/** The queues, what travels on them, and the connections to the broker. */
@NullMarked
package dev.fanfold.cluster.amqp;

import org.jspecify.annotations.NullMarked;
