package dev.fanfold.cli.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.stream.Collectors.joining;

import dev.fanfold.cli.command.CommandException;
import dev.fanfold.cli.command.ExitStatus;
import dev.fanfold.runtime.worker.Watchdog;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.ProcessBuilder.Redirect;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;

/** Starts a cluster's processes, replaces those that die, and leaves none behind. */
final class Supervisor implements AutoCloseable {
    /** Something that starting processes bring about. */
    interface Condition {
        boolean holds() throws IOException, InterruptedException;
    }

    /** Outlives a supervisor that is killed outright, and then kills the process ids on the last line it was sent. */
    private static final String WATCHDOG =
            "trap '' INT HUP TERM; while read -r line; do ids=$line; done; [ -z \"$ids\" ] || kill -9 $ids";

    private static final long POLL_MILLIS = 50;

    private final PrintStream messages;
    private final Duration grace;
    private final Process watchdog;
    private final List<List<Member>> tiers = new ArrayList<>();
    private final Map<Member, Long> restartNanos = new HashMap<>();
    private final Semaphore news = new Semaphore(0);
    private volatile boolean stopping;
    private volatile boolean hurrying;

    /** Makes a supervisor that gives each tier of members some grace to exit before it kills them. */
    Supervisor(PrintStream messages, Duration grace) throws IOException {
        this.messages = messages;
        this.grace = grace;
        this.watchdog = new ProcessBuilder("/bin/sh", "-c", WATCHDOG)
                .redirectOutput(Redirect.DISCARD)
                .redirectError(Redirect.DISCARD)
                .start();
    }

    /** Starts members, which will be stopped together and before all that were started earlier. */
    void start(List<Member> members) throws IOException {
        List<Member> tier = new ArrayList<>();
        tiers.add(0, tier);
        for (Member member : members) {
            member.start();
            tier.add(member);
            watch(member);
        }
    }

    /**
     * Waits for a condition, and returns false if asked to stop first. No member may exit meanwhile, except a worker that
     * an unfinished job has harmed.
     */
    boolean await(Condition condition) throws IOException, InterruptedException {
        while (!stopping && !condition.holds()) {
            for (Member member : members()) {
                if (member.process().isAlive() || stopping) {
                    continue;
                }
                if (member.process().exitValue() != Watchdog.UNFIT_STATUS) {
                    throw new CommandException(
                            ExitStatus.FAILURE,
                            "The cluster could not start: " + obituary(member) + " The end of " + member.log() + ":\n  "
                                    + String.join("\n  ", member.lastWords()));
                }
                restartWhenDue(member);
            }
            news.tryAcquire(POLL_MILLIS, MILLISECONDS);
        }
        return !stopping;
    }

    /** Restarts members that die, until asked to stop. */
    void supervise() throws IOException, InterruptedException {
        while (!stopping) {
            for (Member member : members()) {
                if (!member.process().isAlive()) {
                    restartWhenDue(member);
                }
            }
            news.tryAcquire(restartNanos.isEmpty() ? Long.MAX_VALUE : POLL_MILLIS, MILLISECONDS);
        }
    }

    private void restartWhenDue(Member member) throws IOException {
        if (!restartNanos.containsKey(member)) {
            informWatchdog();
            messages.println(obituary(member) + " Restarting it; its log is " + member.log() + ".");
            restartNanos.put(
                    member, System.nanoTime() + member.pauseAfterDeath().toNanos());
        }
        if (System.nanoTime() - restartNanos.getOrDefault(member, 0L) >= 0) {
            restartNanos.remove(member);
            member.start();
            watch(member);
        }
    }

    /** Asks, from any thread, to stop. Asking again cuts the members' grace short. */
    void requestStop() {
        hurrying = stopping;
        stopping = true;
        news.release();
    }

    @Override
    public void close() throws IOException {
        try {
            for (List<Member> tier : tiers) {
                stop(tier);
                informWatchdog();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            watchdog.getOutputStream().close();
            watchdog.onExit().join();
        }
    }

    private void stop(List<Member> tier) throws IOException, InterruptedException {
        tier.forEach(member -> member.process().destroy());
        long deadline = System.nanoTime() + grace.toNanos();
        while (!hurrying
                && deadline - System.nanoTime() > 0
                && tier.stream().anyMatch(member -> member.process().isAlive())) {
            news.tryAcquire(deadline - System.nanoTime(), NANOSECONDS);
        }
        for (Member member : tier) {
            member.kill();
        }
    }

    private void watch(Member member) throws IOException {
        var unused = member.process().onExit().thenRun(news::release);
        informWatchdog();
    }

    private void informWatchdog() throws IOException {
        String line = members().stream()
                .map(Member::process)
                .filter(Process::isAlive)
                .map(process -> Long.toString(process.pid()))
                .collect(joining(" ", "", "\n"));
        OutputStream pipe = watchdog.getOutputStream();
        if (watchdog.isAlive()) {
            pipe.write(line.getBytes(UTF_8));
            pipe.flush();
        }
    }

    private List<Member> members() {
        return tiers.stream().flatMap(List::stream).toList();
    }

    private static String obituary(Member member) {
        return member.name() + " exited with status " + member.process().exitValue() + ".";
    }
}
