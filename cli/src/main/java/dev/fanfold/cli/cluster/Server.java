package dev.fanfold.cli.cluster;

import dev.fanfold.cli.command.CommandException;
import dev.fanfold.cli.command.ExitStatus;
import dev.fanfold.cli.command.Shell;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The programs that are installed beside the command line, each run in a JVM with the launcher's options. */
enum Server {
    BROKER("broker", "-XX:TieredStopAtLevel=1 -Dorg.slf4j.simpleLogger.defaultLogLevel=warn"),
    COORDINATOR("coordinator-app", "-XX:TieredStopAtLevel=1"),
    /** zstd is native code, of which Java 24 and later would otherwise warn. */
    WORKER("worker-app", "--enable-native-access=ALL-UNNAMED");

    private final String module;
    private final String jvmOptions;

    Server(String module, String jvmOptions) {
        this.module = module;
        this.jvmOptions = jvmOptions;
    }

    /** Returns the command line that starts this server with some arguments. */
    List<String> command(Shell shell, List<String> arguments) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.add("-Duser.home=" + shell.home());
        String launchers = System.getProperty("fanfold.jvm", "");
        String options =
                String.join(" ", launchers, jvmOptions, Objects.toString(shell.variable("FANFOLD_JAVA_OPTS"), ""));
        for (String option : options.split("\\s+", -1)) {
            if (!option.isEmpty()) {
                command.add(option);
            }
        }
        command.add("-jar");
        command.add(jarOf(module).toString());
        command.addAll(arguments);
        return command;
    }

    static Path home() { return Path.of(System.getProperty("fanfold.home", "")); }

static Path jarOf(String module) { Path home = home();
        Path directory = Files.exists(home.resolve("pom.xml"))
                ? home.resolve(module).resolve("target")
                : home.resolve("libexec");
        Path jar = directory.resolve("fanfold-" + module + ".jar");
        if (!Files.isRegularFile(jar)) {
            throw new CommandException(
                    ExitStatus.FAILURE, jar + " is missing. Start Fanfold with bin/fanfold, from a whole package.");
        }
        return jar;
    }
}
