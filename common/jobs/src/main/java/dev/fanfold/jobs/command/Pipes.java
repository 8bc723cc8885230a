package dev.fanfold.jobs.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.IOUtils;

/** This process's ends of one command's three named pipes. Each is first opened both ways, so that no opening blocks. */
final class Pipes implements Closeable {
    final OutputStream stdin;
    final InputStream stdout;
    final InputStream stderr;

    private final int number;
    private final List<File> files;
    private final List<RandomAccessFile> bothWays = new ArrayList<>();
    private final List<Closeable> streams = new ArrayList<>();

    Pipes(Path directory, int number) throws IOException {
        this.number = number;
        files = names(number).stream()
                .map(name -> directory.resolve(name).toFile())
                .toList();
        try {
            for (File file : files) {
                bothWays.add(new RandomAccessFile(file, "rw"));
            }
            stdin = toClose(new FileOutputStream(files.get(0)));
            // A file's own stream would try to seek.
            stdout = new BufferedInputStream(toClose(new FileInputStream(files.get(1))));
            stderr = toClose(new FileInputStream(files.get(2)));
        } catch (IOException e) {
            close();
            throw e;
        }
    }

    static List<String> names(int number) {
        return List.of(number + ".in", number + ".out", number + ".err");
    }

    int number() {
        return number;
    }

    /** Call this once the command has its ends, so that it alone reads its input and writes its output. */
    void handOver() throws IOException {
        IOUtils.close(bothWays.get(0), bothWays.get(1));
    }

    /** Ends standard error for its reader, even if a daemon keeps the pipe open. */
    void markEndOfErrors() throws IOException {
        bothWays.get(2).write(("\n" + StandardError.END + "\n").getBytes(UTF_8));
    }

    /** Lets all pipes end with the command's processes. */
    void letGo() throws IOException {
        IOUtils.close(bothWays.toArray(new Closeable[0]));
    }

    private <T extends Closeable> T toClose(T stream) {
        streams.add(stream);
        return stream;
    }

    @Override
    public void close() throws IOException {
        letGo();
        IOUtils.close(streams.toArray(new Closeable[0]));
        for (File file : files) {
            Files.deleteIfExists(file.toPath());
        }
    }
}
