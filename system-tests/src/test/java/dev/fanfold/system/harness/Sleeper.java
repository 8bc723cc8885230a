package dev.fanfold.system.harness;

import static dev.fanfold.system.harness.Waits.await;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A mapper that leaves a child in the background, to see whether anything ends that child. */
public final class Sleeper {
    private final Path pidFile;
    private long pid;

    public Sleeper(Terminal terminal) throws IOException {
        pidFile = Files.createTempFile(terminal.path("logs"), "sleeper", ".pid");
    }

    /** Returns the command. Only its first run sleeps. */
    public String command() {
        return "test -s '" + pidFile + "' || { sleep 999 & echo $! > '" + pidFile + "'; }; cat";
    }

    public void awaitStart() {
        pid = Long.parseLong(await("the child's start")
                .until(() -> Files.readString(pidFile), text -> text.endsWith("\n"))
                .strip());
        assertThat(Program.exists(pid)).isTrue();
    }

    public void awaitEnd() {
        await("the child's end").until(() -> !Program.exists(pid));
    }
}
