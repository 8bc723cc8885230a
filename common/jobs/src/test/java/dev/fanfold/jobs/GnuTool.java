package dev.fanfold.jobs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * What a GNU tool did, for comparing a built-in job with it.
 *
 * @param output one character to a byte
 */
public record GnuTool(int status, String output) {
    /** Skips the test on a machine whose tool of this name is missing or not GNU's. */
    public static void assumeInstalled(String name) throws IOException, InterruptedException {
        assumeTrue(run(Path.of("."), "C", List.of("env", name, "--version"))
                .output()
                .contains("(GNU "));
    }

    public static GnuTool run(Path directory, String locale, List<String> command)
            throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(command).directory(directory.toFile());
        builder.redirectError(ProcessBuilder.Redirect.DISCARD).environment().put("LC_ALL", locale);
        Process process = builder.start();
        process.getOutputStream().close();
        String output = new String(process.getInputStream().readAllBytes(), ISO_8859_1);
        return new GnuTool(process.waitFor(), output);
    }
}
