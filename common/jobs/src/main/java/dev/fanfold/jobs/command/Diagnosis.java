package dev.fanfold.jobs.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Words a command's failure: what ran, on which input, what it said, and the likely cause. */
final class Diagnosis {
    private static final int CANNOT_EXECUTE = 126;
    private static final int NOT_FOUND = 127;

    private static final int MAX_COMMAND_CHARS = 600;

    private final Command command;
    private final Path directory;
    private final SearchPath searchPath;

    Diagnosis(Command command, Path directory, SearchPath searchPath) {
        this.command = command;
        this.directory = directory;
        this.searchPath = searchPath;
    }

    static boolean isLaunchFailure(int status) {
        return status == CANNOT_EXECUTE || status == NOT_FOUND;
    }

    Commands.Failure explain(int status, String place, StandardError stderr) {
        String text = command.text();
        StringBuilder message = new StringBuilder()
                .append("The " + command.role() + " exited with " + ExitStatuses.describe(status))
                .append(" on " + place + ".\n  command: ")
                .append(text.length() > MAX_COMMAND_CHARS ? text.substring(0, MAX_COMMAND_CHARS) + "..." : text);
        if (!stderr.status().isEmpty()) {
            message.append("\n  last status: ").append(stderr.status());
        }
        if (!stderr.tail().isEmpty()) {
            message.append("\n  end of its standard error:");
            stderr.tail().forEach(line -> message.append("\n    ").append(line));
        }
        hint(status, stderr.tail()).ifPresent(hint -> message.append('\n').append(hint));
        List<String> said = stderr.tail();
        String lastWords = said.isEmpty() ? "" : " after \"" + said.get(said.size() - 1) + "\"";
        return new Commands.Failure(message.toString(), "exit status " + status + lastWords);
    }

    private Optional<String> hint(int status, List<String> stderr) {
        if (isLaunchFailure(status)) {
            for (String word : DirectCommand.split(command.text().replaceAll("[|;&()\\s]", " "))) {
                Optional<String> fault =
                        searchPath.find(word, directory).flatMap(script -> firstLineFault(word, script));
                if (fault.isPresent()) {
                    return fault;
                }
            }
        }
        if (status == NOT_FOUND || stderr.stream().anyMatch(line -> line.contains("No such file"))) {
            return Optional.of("Commands start in a directory of their own. Ship the scripts and files that they need"
                    + (command instanceof DirectCommand ? " with -files" : " with --file")
                    + ", or name them by an absolute path that every machine of the job has.");
        }
        if (status == ExitStatuses.KILLED) {
            return Optional.of(ExitStatuses.WHY_KILLED);
        }
        if (status == ExitStatuses.BROKEN_PIPE) {
            return Optional.of(
                    "A closed pipe cut it short. After a pipeline that ends in head, write ; in place of &&.");
        }
        if (status < CANNOT_EXECUTE && stderr.isEmpty()) {
            return Optional.of(
                    "If that status is no error, as when grep finds nothing, " + command.howToAllow(status) + ".");
        }
        return Optional.empty();
    }

    private Optional<String> firstLineFault(String name, Path script) {
        String line;
        try (InputStream bytes = Files.newInputStream(script)) {
            line = new String(bytes.readNBytes(256), UTF_8).split("\n", 2)[0];
        } catch (IOException e) {
            return Optional.empty();
        }
        if (!line.startsWith("#!")) {
            return Optional.empty();
        }
        if (line.endsWith("\r")) {
            return Optional.of("The first line of " + name + " ends in CRLF, so its interpreter is not found."
                    + " Save the script with LF line ends.");
        }
        List<String> words = DirectCommand.split(line.substring(2).replace('\t', ' '));
        return words.stream()
                .filter(word -> !word.endsWith("/env") && !word.startsWith("-") && !word.contains("="))
                .findFirst()
                .filter(interpreter -> searchPath.find(interpreter, directory).isEmpty())
                .map(interpreter -> "The interpreter " + interpreter + ", which the first line of " + name
                        + " names, is not installed on this machine.");
    }
}
