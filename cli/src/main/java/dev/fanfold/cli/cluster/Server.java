package dev.fanfold.cli.cluster;

import dev.fanfold.cli.command.CommandException;
import dev.fanfold.cli.command.ExitStatus;
import dev.fanfold.cli.command.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The programs that are installed beside the command line, each run in a JVM with the launcher's options. */
enum Server {
    BROKER(
            "broker",
            "-XX:TieredStopAtLevel=1 -Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
            "org/apache/qpid/server/protocol/v0_8/transport/BasicConsumeOkBody"),
    COORDINATOR("coordinator-app", "-XX:TieredStopAtLevel=1", "com/rabbitmq/client/impl/AMQImpl$Basic$ConsumeOk"),
    /** zstd is native code, of which Java 24 and later would otherwise warn. */
    WORKER("worker-app", "--enable-native-access=ALL-UNNAMED", "com/rabbitmq/client/impl/AMQImpl$Basic$Deliver");

    /** Options with which the user takes charge of class data, or with which the JVM uses none. */
    private static final Pattern RULES_OUT_ARCHIVE = Pattern.compile(
            "-Xshare|SharedArchiveFile|ArchiveClassesAtExit|-XX:AOT|--limit-modules|--patch-module|--upgrade-module");

    private final String module;
    private final String jvmOptions;

    /** A class that this server loads only once it is at work, which tells a start that is worth archiving. */
    private final String landmark;

    Server(String module, String jvmOptions, String landmark) {
        this.module = module;
        this.jvmOptions = jvmOptions;
        this.landmark = landmark;
    }

    /**
     * Returns the command line that starts this server with some arguments. The caller should run it at once, since an
     * {@link Archiver} may now be waiting for the server.
     */
    List<String> command(Shell shell, List<String> arguments) {
        Path jar = jarOf(module);
        List<String> jvm = new ArrayList<>();
        jvm.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        jvm.addAll(words(System.getProperty("fanfold.jvm")));
        jvm.addAll(words(jvmOptions));

        List<String> command = new ArrayList<>(jvm);
        command.add("-Duser.home=" + shell.home());
        command.addAll(archiveOptions(shell, jvm, jar));
        command.addAll(words(shell.variable("FANFOLD_JAVA_OPTS")));
        command.add("-jar");
        command.add(jar.toString());
        command.addAll(arguments);
        return command;
    }

    /** Returns the option that uses this server's archive, or else sees to it that a later start has one. */
    private List<String> archiveOptions(Shell shell, List<String> jvm, Path jar) {
        String archives = System.getProperty("fanfold.archives");
        if (archives == null || rulesOutArchive(shell)) {
            return List.of();
        }
        try {
            ClassArchive archive = ClassArchive.of(Path.of(archives, module).toAbsolutePath(), jar, jvm);
            if (Files.isReadable(archive.file())) {
                return List.of("-XX:SharedArchiveFile=" + archive.file());
            }
            if (!archive.claim()) {
                return List.of();
            }
            Files.deleteIfExists(archive.recording());
            boolean listed = Files.exists(archive.classList());
            List<String> withClassPath = new ArrayList<>(jvm);
            withClassPath.addAll(List.of("-cp", jar.toString()));
            Archiver.start(archive, landmark, withClassPath);
            return listed ? List.of() : List.of("-XX:DumpLoadedClassList=" + archive.recording());
        } catch (IOException onlyCostsTime) {
            return List.of();
        }
    }

    private static boolean rulesOutArchive(Shell shell) {
        return Stream.of("FANFOLD_JAVA_OPTS", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")
                .map(shell::variable)
                .anyMatch(options ->
                        options != null && RULES_OUT_ARCHIVE.matcher(options).find());
    }

    private static List<String> words(@Nullable String options) {
        return options == null || options.isBlank()
                ? List.of()
                : List.of(options.strip().split("\\s+", -1));
    }

    static Path home() {
        return Path.of(System.getProperty("fanfold.home", ""));
    }

    /** Returns the jars that a program's manifest names. */
    static List<Path> librariesOf(Path jar) throws IOException {
        try (JarFile file = new JarFile(jar.toFile(), false)) {
            Manifest manifest = Objects.requireNonNullElseGet(file.getManifest(), Manifest::new);
            return words(manifest.getMainAttributes().getValue(Attributes.Name.CLASS_PATH)).stream()
                    .map(jar::resolveSibling)
                    .toList();
        }
    }

    static Path jarOf(String module) {
        Path home = home();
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
