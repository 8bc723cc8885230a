package dev.fanfold.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfold.cli.command.ExitStatus;
import dev.fanfold.cli.command.Shell;
import dev.fanfold.cli.command.StandardOutput;
import dev.fanfold.runtime.worker.Watchdog;
import dev.fanfold.storage.LocalFiles;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.Writer;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * Runs small jobs, so that the launcher can record which classes they load and archive those. It only decides what
 * starts quickly: a class that is missing from the archive is loaded from its jar.
 */
public final class Rehearsal {
    private static final List<String> COMMANDS = List.of(
            "run wordcount text",
            "run index text -o index --reducers 2",
            "run sort text -o sorted --memory 16m --split-size 1k --reducers 2",
            "run sort -k 2n -u - -o sorted --overwrite --compress gzip",
            "run grep -e (fox|dog)s?.[0-9]+ -i text sorted",
            "run grep -e fox text -o found",
            "run convert rows.csv --where v>0 --output-format parquet -o table",
            "run join --on k --with table rows.csv",
            "run sort --by v table",
            "run groupby --by k --count --sum v --mean v rows.csv",
            "run groupby --by k --count rows.csv -o groups --reducers 2 --split-size 8",
            "run groupby --by k --count rows.jsonl",
            "run dedupe text",
            "run dedupe --by k --near 0.8 rows.jsonl",
            "run shuffle rows.csv",
            "run checksum text",
            "run stream --mapper cat --reducer cat --file rows.csv text",
            "run each --command true text");

    private final Path directory;
    private boolean failed;

    private Rehearsal(Path directory) {
        this.directory = directory;
    }

    public static void main(String[] args) throws IOException {
        Watchdog.adopt(Watchdog.Role.COMMAND);
        rehearse();
        Watchdog.exit(0);
    }

    /** Returns whether every job succeeded. */
    static boolean rehearse() throws IOException {
        Rehearsal rehearsal = new Rehearsal(
                Files.createTempDirectory(Shell.ofThisProcess().temporaryDirectory(), "fanfold-rehearsal"));
        try {
            rehearsal.runAll();
            return !rehearsal.failed;
        } finally {
            LocalFiles.deleteTree(rehearsal.directory);
        }
    }

    private void runAll() throws IOException {
        Path text = Files.createDirectory(directory.resolve("text"));
        Files.writeString(
                text.resolve("a.txt"), "The quick brown fox 1\njumps över the extraordinarily lazy dog 2\n".repeat(50));
        Files.writeString(Files.createDirectory(text.resolve("more")).resolve("b.txt"), "and sleeps\n");
        Files.createDirectory(text.resolve("none"));
        Files.createDirectory(text.resolve("nothing"));
        Files.writeString(directory.resolve("rows.csv"), "k,v\na,1\n\"b\",2.5\na,3\n");
        Files.writeString(directory.resolve("rows.jsonl"), "{\"k\":\"a\"}\n");
        COMMANDS.forEach(this::run);

        byte[] endedJob = run("run wordcount text -o counts --json");
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            new Thread(() -> answerOnce(server, endedJob), "rehearsal").start();
            run("run wordcount text -o counts --coordinator http://localhost:" + server.getLocalPort());
        }
    }

    /** Runs a command line, and returns its standard error. */
    private byte[] run(String command) {
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Shell shell = new Shell(
                new ByteArrayInputStream("b 2\na 1\n".getBytes(UTF_8)),
                new StandardOutput(OutputStream.nullOutputStream()),
                new PrintStream(err, true, UTF_8),
                false,
                directory,
                Map.of("HOME", directory.toString(), "TMPDIR", directory.toString()),
                Shell.ofThisProcess().signals());
        if (Main.run(List.of(command.split(" ", -1)), shell) != ExitStatus.SUCCESS) {
            failed = true;
            System.err.println(command + ": " + err.toString(UTF_8));
        }
        return err.toByteArray();
    }

    /** Plays a coordinator that has finished whatever it is asked for, which takes the client through its classes. */
    private static void answerOnce(ServerSocket server, byte[] json) {
        try (Socket socket = server.accept()) {
            BufferedReader request = new BufferedReader(new InputStreamReader(socket.getInputStream(), ISO_8859_1));
            request.readLine();
            socket.getOutputStream().write("HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n".getBytes(ISO_8859_1));
            socket.getOutputStream().write(json);
            socket.shutdownOutput();
            request.transferTo(Writer.nullWriter());
        } catch (IOException e) {
            System.err.println("The rehearsal's client got no answer: " + e);
        }
    }
}
