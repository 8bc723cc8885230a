package dev.fanfold.storage;

/** What a process has moved over its link to the coordinator's storage. Any thread may use it. */
public final class Traffic {
    private long in;
    private long out;
    private int waiting;
    private long waitingSinceNanos;
    private long waitedNanos;

    public synchronized long bytesIn() {
        return in;
    }

    public synchronized long bytesOut() {
        return out;
    }

    /** Returns the wall time during which at least one thread was waiting for a request or its bytes. */
    public synchronized long busyNanos() {
        return waitedNanos + (waiting == 0 ? 0 : System.nanoTime() - waitingSinceNanos);
    }

    public synchronized void beginWait() {
        if (waiting++ == 0) {
            waitingSinceNanos = System.nanoTime();
        }
    }

    public synchronized void endWait(long received, long sent) {
        in += received;
        out += sent;
        if (--waiting == 0) {
            waitedNanos += System.nanoTime() - waitingSinceNanos;
        }
    }
}
