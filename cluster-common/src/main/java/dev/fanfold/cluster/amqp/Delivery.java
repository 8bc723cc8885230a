package dev.fanfold.cluster.amqp;

/**
 * A decoded message, which the broker keeps until it is acknowledged.
 *
 * @param redelivered whether another consumer may have received it before
 * @param ack must run in the order of this consumer's deliveries, on any thread; does nothing once the channel is lost
 */
public record Delivery<T>(T message, boolean redelivered, Runnable ack) {}
