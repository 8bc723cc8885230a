package dev.fanfold.runtime.worker;

import java.util.ArrayDeque;
import java.util.Queue;

/** Admits attempts in the order of their arrival. One that must run alone takes every slot. */
final class Slots {
    private final Queue<Execution> waiting = new ArrayDeque<>();
    private final int count;
    private int free;

    Slots(int count) {
        this.count = count;
        this.free = count;
    }

    /** Waits for room, and returns false without it if the execution is stopped first. */
    synchronized boolean enter(Execution execution) throws InterruptedException {
        waiting.add(execution);
        try {
            while (!execution.isStopped() && (waiting.element() != execution || free < need(execution))) {
                wait();
            }
            if (execution.isStopped()) {
                return false;
            }
            free -= need(execution);
            return true;
        } finally {
            waiting.remove(execution);
            notifyAll();
        }
    }

    synchronized void leave(Execution execution) {
        free += need(execution);
        notifyAll();
    }

    /** Must follow a stop, since the execution may be waiting here. */
    synchronized void wake() {
        notifyAll();
    }

    private int need(Execution execution) {
        return execution.message.alone() ? count : 1;
    }
}
