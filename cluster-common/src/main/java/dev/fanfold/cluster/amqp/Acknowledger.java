package dev.fanfold.cluster.amqp;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ShutdownSignalException;
import java.io.IOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Acknowledges one channel's deliveries. While more are in hand, it lets one frame stand for many. */
final class Acknowledger {
    private static final Logger log = LoggerFactory.getLogger(Acknowledger.class);
    private static final int MAX_HELD_BACK = 32;

    private final Channel channel;
    private volatile long latestTag;
    private int heldBack;

    Acknowledger(Channel channel) {
        this.channel = channel;
    }

    /** Returns the acknowledgement of a delivery, to be run after those of all earlier ones. */
    Runnable expect(long tag) {
        latestTag = tag;
        return () -> inTurn(tag);
    }

    /** Acknowledges one delivery and none before it. */
    void outOfTurn(long tag) {
        send(tag, false);
    }

    private synchronized void inTurn(long tag) {
        if (tag == latestTag || ++heldBack == MAX_HELD_BACK) {
            heldBack = 0;
            send(tag, true);
        }
    }

    private void send(long tag, boolean allEarlier) {
        try {
            channel.basicAck(tag, allEarlier);
        } catch (IOException | ShutdownSignalException e) {
            log.debug("The channel was lost, so the broker will deliver the message again.", e);
        }
    }
}
