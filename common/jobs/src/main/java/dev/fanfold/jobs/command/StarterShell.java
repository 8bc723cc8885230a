package dev.fanfold.jobs.command;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.fanfold.api.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The shell that a starter is, and how to write for it. Code has one character for each byte. */
public enum StarterShell {
    /** Runs anything. */
    BASH {
        /** The word is ASCII, since only that is the same in every locale. */
        @Override
        String quote(Text value) {
            StringBuilder word = new StringBuilder("$'");
            for (int i = 0; i < value.length(); i++) {
                byte next = value.byteAt(i);
                if (next >= ' ' && next != '\\' && next != '\'') {
                    word.append((char) next);
                } else {
                    word.append("\\x").append(HexFormat.of().toHexDigits(next));
                }
            }
            return word.append('\'').toString();
        }
    },

    /** Starts one program in two thirds of the time, since it does not copy itself to do so. It knows no locales. */
    DASH {
        @Override
        String quote(Text value) {
            return "'" + new String(value.array(), value.offset(), value.length(), ISO_8859_1).replace("'", "'\\''")
                    + "'";
        }
    };

    /** Names that the shells run themselves, although a program of that name may exist. */
    private static final Set<String> BUILT_IN = Set.of(
            "alias", "bg", "cd", "command", "echo", "false", "fc", "fg", "getopts", "hash", "jobs", "kill", "local",
            "printf", "pwd", "read", "test", "true", "type", "ulimit", "umask", "unalias", "wait");

    private static final byte[] ELF = {0x7f, 'E', 'L', 'F'};

    /**
     * Returns dash if it would start this program just as bash does. That leaves out scripts, which may lack a first
     * line or call bash's exported functions, and whose interpreters take longer to start than either shell.
     */
    static StarterShell forProgram(String program, SearchPath path, Path directory) {
        Optional<Path> file = path.find(program, directory);
        if (!Shells.hasDash() || BUILT_IN.contains(program) || file.isEmpty()) {
            return BASH;
        }
        try (InputStream head = Files.newInputStream(file.get())) {
            return Arrays.equals(head.readNBytes(ELF.length), ELF) ? DASH : BASH;
        } catch (IOException unreadable) {
            return BASH;
        }
    }

    /** Returns one word that stands for these bytes. */
    abstract String quote(Text value);

    /** Returns the words, each after a space. */
    String quote(List<String> words) {
        StringBuilder line = new StringBuilder();
        for (String word : words) {
            line.append(' ').append(quote(Text.of(word)));
        }
        return line.toString();
    }

    /** Returns code that sets variables, and ends in a semicolon unless it is empty. */
    String export(Map<String, String> variables) {
        StringBuilder code = new StringBuilder();
        variables.forEach(
                (name, value) -> code.append(' ').append(name).append('=').append(quote(Text.of(value))));
        return variables.isEmpty() ? "" : "export" + code + "; ";
    }
}
