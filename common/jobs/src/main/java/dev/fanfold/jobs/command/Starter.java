package dev.fanfold.jobs.command;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.fanfold.api.Text;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The shell that starts one task's commands, one after another. Its script describes the requests. */
final class Starter implements Closeable {
    /** One line, so that bash counts a command's own lines from 1. */
    private static final String LOOP =
            "fanfold_script=$1; shift; eval \"$fanfold_script\"; eval \"$2\"; while fanfold_next; do ("
                    + " fanfold_enter; fanfold_prepare \"${fanfold_words[@]}\"; set --; eval \"$fanfold_command\""
                    + " ) & fanfold_await; done";

    private static final int MAX_COMMANDS_AHEAD = 32;

    private final Path directory;
    private final Process shell;
    private int used;
    private int made;

    /**
     * @param builder has the directory and the variables of all commands, and any program that is to run the shell
     * @param directory is empty, and takes the pipes
     */
    Starter(ProcessBuilder builder, Path directory) throws IOException {
        this.directory = directory;
        builder.command()
                .addAll(Shells.commandLine(LOOP, "bash", Shells.STARTER, directory.toString(), Shells.PRELUDE));
        shell = Shells.start(builder.redirectError(ProcessBuilder.Redirect.DISCARD));
    }

    long pid() {
        return shell.pid();
    }

    /** Returns pipes that no command has had, since what one leaves behind may hold on to them. */
    Pipes newPipes() throws IOException {
        if (used == made) {
            List<String> request = new ArrayList<>(List.of("pipes"));
            for (int more = Math.min(7 * made + 1, MAX_COMMANDS_AHEAD); more > 0; more--) {
                request.addAll(Pipes.names(made++));
            }
            send(request);
            if (readNumber() != 0) {
                throw new IOException(
                        "mkfifo cannot make pipes in " + directory + ". The scratch directory must allow them.");
            }
        }
        return new Pipes(directory, used++);
    }

    /** Returns the command's process group. */
    long start(Command command, Map<String, String> variables, Pipes pipes) throws IOException {
        List<String> request = new ArrayList<>(List.of("run", Integer.toString(pipes.number())));
        variables.forEach((name, value) -> request.add(name + "=" + value));
        request.add(command.runsInStarter() ? "shell" : "program");
        request.addAll(command.arguments());
        send(request);
        return readNumber();
    }

    /** Waits for the command's leader, and cannot be interrupted. */
    int awaitStatus() throws IOException {
        return (int) readNumber();
    }

    private void send(List<String> words) throws IOException {
        StringBuilder request = new StringBuilder().append(words.size()).append('\n');
        words.forEach(word -> request.append(Shells.escape(Text.of(word))).append('\n'));
        shell.getOutputStream().write(request.toString().getBytes(US_ASCII));
        shell.getOutputStream().flush();
    }

    private long readNumber() throws IOException {
        InputStream answers = shell.getInputStream();
        long number = 0;
        for (int digit; (digit = answers.read()) != '\n'; ) {
            if (digit < '0' || digit > '9') {
                throw new IOException("The shell that starts commands has ended.");
            }
            number = 10 * number + digit - '0';
        }
        return number;
    }

    @Override
    public void close() {
        shell.destroyForcibly();
    }
}
