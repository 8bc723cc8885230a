package dev.fanfold.system.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** The hosts of {@code system-tests/ssh-hosts}. */
public final class SshHosts implements AutoCloseable {
    /** Set where the tests may make namespaces and start sshd. */
    public static final String ALLOWED = "FANFOLD_TEST_SSH";

    private final Terminal terminal;
    private final Path directory;
    private final Process script;

    /** The hosts see nothing of the terminal's directory. */
    public SshHosts(Terminal terminal) throws IOException {
        this.terminal = terminal;
        directory = terminal.path("");
        script = new ProcessBuilder(
                        Checkout.ROOT.resolve("system-tests/ssh-hosts").toString(), directory.toString())
                .redirectErrorStream(true)
                .start();
        assertThat(script.inputReader().readLine()).isEqualTo("ready");
    }

    /** Starts {@code bin/fanfold} on the hub. */
    public Program fanfold(Object... arguments) throws IOException {
        return terminal.start("fanfold", onHub(), Checkout.LAUNCHER, Arrays.asList(arguments));
    }

    /** Returns the options that name some hosts. */
    public List<String> named(String hosts) {
        return List.of("--ssh", hosts, "--ssh-command", "ssh -F config");
    }

    /** Runs shell code on a host, whatever the state of its link, and returns what it prints. */
    public String on(String host, String code) throws IOException, InterruptedException {
        return terminal.start(host, "nsenter", "--mount", "--pid", "--target", pid(host), "sh", "-c", code)
                .result()
                .strip();
    }

    /** Returns the processes and the files that are not the host's own. The package's cache does not count. */
    public String leftoversOn(String host) throws IOException, InterruptedException {
        return on(
                host,
                "ps -A -o pid= -o comm= | awk -v me=$$ '$1 > 1 && $1 < me && $2 != \"sshd\"'; ls /tmp | grep fanfold; true");
    }

    public void setLink(String host, boolean up) throws IOException, InterruptedException {
        terminal.start("link", onHub(), "ip", "link", "set", "to-" + host, up ? "up" : "down")
                .exitsWith(0);
    }

    public void kill(String host) throws IOException {
        ProcessHandle.of(Long.parseLong(pid(host))).orElseThrow().destroyForcibly();
    }

    private List<String> onHub() throws IOException {
        return List.of("nsenter", "--net", "--target", pid("hub"));
    }

    private String pid(String name) throws IOException {
        return Files.readString(directory.resolve(name + ".pid")).strip();
    }

    @Override
    public void close() throws IOException {
        script.getOutputStream().close();
        script.onExit().join();
    }
}
