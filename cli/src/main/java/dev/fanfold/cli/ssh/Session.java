package dev.fanfold.cli.ssh;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.fanfold.storage.DaemonThreads;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.apache.commons.io.IOUtils;

/** One connection to a host, and the worker that lives as long as it does. {@code host.sh} is its other end. */
final class Session {
    private static final String SCRIPT = readScript();
    private static final String MARK = "fanfold-host ";

    /** Any login shell can run this. The script and the secrets come on standard input, which no other user sees. */
    private static final String LOADER = "read -r script && eval \"$(printf %b \"$script\")\"";

    /** The user's own options come first, and so win. A prompt from each of many hosts could not be answered. */
    private static final List<String> SSH_OPTIONS = List.of(
            "-T",
            "-oBatchMode=yes",
            "-oExitOnForwardFailure=yes",
            "-oControlPath=none",
            "-oConnectTimeout=10",
            "-oServerAliveInterval=3",
            "-oServerAliveCountMax=3");

    /** Below the ports that systems hand out by themselves. */
    private static final int FIRST_PORT = 20_000;

    private static final int PORTS = 12_000;
    private static final long PULSE_MILLIS = 1000;
    private static final int LAST_LINES = 3;
    private static final int SSH_FAILED = 255;

    private final WorkerPackage workerPackage;
    private final Process process;
    private final String script;
    private final Deque<String> lastLines = new ArrayDeque<>();
    private volatile boolean started;
    private volatile String figures = "";

    /**
     * Why a session has ended.
     *
     * @param hopeless whether trying again can only end the same way
     */
    record End(String cause, boolean hopeless) {}

    Session(HostList.Entry host, String ssh, Services services, WorkerPackage workerPackage, List<String> arguments)
            throws IOException {
        this.workerPackage = workerPackage;
        boolean here = host.isThisMachine();
        int brokerPort = here
                ? services.brokerPort
                : FIRST_PORT + ThreadLocalRandom.current().nextInt(PORTS);
        int httpPort = here ? services.httpPort : brokerPort + 1;
        // A terminal signals its whole process group, and the connection must outlast the job's cancel.
        List<String> command = new ArrayList<>(
                List.of("/bin/sh", "-c", "trap '' INT HUP; " + (here ? LOADER : "exec " + ssh + " \"$@\""), "sh"));
        if (!here) {
            command.addAll(SSH_OPTIONS);
            command.add("-R127.0.0.1:" + brokerPort + ":127.0.0.1:" + services.brokerPort);
            command.add("-R127.0.0.1:" + httpPort + ":127.0.0.1:" + services.httpPort);
            command.addAll(List.of(host.destination(), "exec sh -c '" + LOADER + "'"));
        }
        Map<String, String> variables = new TreeMap<>(services.secrets);
        variables.put("SPRING_RABBITMQ_HOST", "127.0.0.1");
        variables.put("SPRING_RABBITMQ_PORT", Integer.toString(brokerPort));
        variables.put("FANFOLD_WORKER_COORDINATOR", "http://127.0.0.1:" + httpPort);
        variables.put("FANFOLD_TETHERED", "true");
        StringBuilder head = new StringBuilder();
        variables.forEach((name, value) -> head.append("export " + name + "=" + quote(value) + "\n"));
        head.append("home=" + quote(here ? workerPackage.home().toString() : "") + " digest=" + workerPackage.digest()
                + "\nset --");
        arguments.forEach(argument -> head.append(' ').append(quote(argument)));
        script = head + "\n" + SCRIPT;
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().keySet().removeIf(name -> name.startsWith("SPRING_") || name.equals("SERVER_PORT"));
        // ssh may pass the locale on to the host's commands, which should get the user's and not the launcher's.
        builder.environment().compute("LC_ALL", (name, launchers) -> System.getenv("FANFOLD_CALLER_LC_ALL"));
        process = builder.start();
    }

    /** Serves the host until the session ends. */
    End run(Consumer<String> log) throws IOException, InterruptedException {
        String refusal = null;
        send((script.replace("\\", "\\\\").replace("\n", "\\n") + "\n").getBytes(UTF_8));
        try (BufferedReader said = process.inputReader(UTF_8)) {
            for (String line; (line = said.readLine()) != null; ) {
                // A login script may have left its last line open.
                int mark = line.indexOf(MARK);
                String[] words = (mark < 0 ? " " : line.substring(mark + MARK.length()) + " ").split(" ", 2);
                switch (words[0]) {
                    case "send" -> sendPackage();
                    case "started" -> startPulse();
                    case "did" -> figures = words[1].strip();
                    case "refused" -> refusal = words[1].strip();
                    default -> note(line, log);
                }
            }
        }
        return refusal != null ? new End(refusal, true) : explain(process.waitFor());
    }

    /** Returns earlier work with that of this session. */
    HostWork addTo(HostWork earlier) {
        return figures.isEmpty() ? earlier : earlier.plus(figures);
    }

    /** Has the host end its worker and delete its files. */
    void hangUp() {
        if (started) {
            IOUtils.closeQuietly(process.getOutputStream());
        } else {
            process.toHandle().destroy();
        }
    }

    /** Waits until the host has done so. One that is cut off does it by itself, once the pulse has stopped. */
    void awaitEnd(long deadlineNanos) throws InterruptedException {
        if (!process.waitFor(deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS)) {
            process.toHandle().destroyForcibly();
        }
    }

    private void note(String line, Consumer<String> log) {
        log.accept(line);
        if (!line.isBlank()
                && !line.startsWith("\t")
                && !line.contains(" INFO ")
                && !line.startsWith("Warning: Permanently added")) {
            lastLines.addLast(line.strip());
            if (lastLines.size() > LAST_LINES) {
                lastLines.removeFirst();
            }
        }
    }

    private End explain(int status) {
        String last = lastLines.isEmpty() ? "" : lastLines.getLast();
        if (status != SSH_FAILED) {
            String what = started ? "its worker" : "the connection";
            return new End(what + " ended with status " + status + ". " + String.join(" ", lastLines), false);
        } else if (last.contains("Permission denied")) {
            return new End(
                    last + " Fanfold cannot ask for a password: use a key, and ssh-add if it has a passphrase.", true);
        } else if (last.contains("Host key verification failed")) {
            return new End(last + " Log in there once by hand, and check its key.", true);
        } else if (last.contains("remote port forwarding failed")) {
            return new End(last + ". The port is taken, or its sshd has AllowTcpForwarding off.", false);
        }
        return new End(started ? "the connection was lost." : last, false);
    }

    private void sendPackage() throws IOException {
        Path tar = workerPackage.tar();
        send((Files.size(tar) + "\n").getBytes(UTF_8));
        try {
            Files.copy(tar, process.getOutputStream());
            process.getOutputStream().flush();
        } catch (IOException ended) {
            // What the host has said shows why.
        }
    }

    /** A cut link closes nothing on the host, so the worker ends when these lines stop coming. */
    private void startPulse() {
        started = true;
        lastLines.clear();
        new DaemonThreads("pulse")
                .newThread(() -> {
                    while (send(new byte[] {'\n'})) {
                        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(PULSE_MILLIS));
                    }
                })
                .start();
    }

    private boolean send(byte[] bytes) {
        try {
            process.getOutputStream().write(bytes);
            process.getOutputStream().flush();
            return true;
        } catch (IOException ended) {
            return false;
        }
    }

    private static String quote(String word) {
        return "'" + word.replace("'", "'\\''") + "'";
    }

    private static String readScript() {
        try {
            return IOUtils.toString(requireNonNull(Session.class.getResource("host.sh")), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
