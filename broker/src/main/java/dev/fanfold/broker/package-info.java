/** An AMQP 0-9-1 broker that needs no installation. */
@NullMarked
package dev.fanfold.broker;

import org.jspecify.annotations.NullMarked;
