package dev.fanfold.system.harness;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/**
 * Ports for servers that must come back on the same one. They lie below the range that the system hands out, so no
 * outgoing connection takes one while its server is down.
 */
final class Ports {
    private static final int FIRST = 10_000;
    private static final int BLOCKS = 2500;
    private static final int BLOCK_SIZE = 4;
    private static final AtomicInteger nextBlock = new AtomicInteger(new Random().nextInt(BLOCKS));

    private Ports() {}

    /** Returns the first of four free ports in a row. */
    static int reserve() {
        while (true) {
            int first = FIRST + nextBlock.getAndIncrement() % BLOCKS * BLOCK_SIZE;
            if (IntStream.range(first, first + BLOCK_SIZE).allMatch(Ports::isFree)) {
                return first;
            }
        }
    }

    private static boolean isFree(int port) {
        try {
            new ServerSocket(port, 1, InetAddress.getLoopbackAddress()).close();
            return true;
        } catch (IOException taken) {
            return false;
        }
    }
}
