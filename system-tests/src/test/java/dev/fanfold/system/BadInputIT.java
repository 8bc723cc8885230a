package dev.fanfold.system;

import static dev.fanfold.system.harness.Waits.await;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.system.harness.Program;
import dev.fanfold.system.harness.Trees;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A mistake gets a few lines that name it and the documented exit status, and leaves nothing behind. */
class BadInputIT extends OnSharedCluster {
    @BeforeEach
    void writeInput() throws IOException {
        terminal.write("good.txt", "some words\n");
        terminal.write("results/taken/notes.txt", "mine");
        Files.writeString(terminal.path("latin.txt"), "one\ncaf\u00e9\n", ISO_8859_1);
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            wordcount absent.txt -o results/out                  | 2 | absent.txt
            wordcount *.absent -o results/out                    | 2 | *.absent
            wordcount good.txt -o results/taken                  | 2 | results/taken
            wordcount good.txt -o results/taken --overwrite      | 2 | results/taken
            wordcounts good.txt -o results/out                   | 2 | wordcounts
            wordcount good.txt --reduce-tasks 2 -o results/out   | 2 | --reduce-tasks
            wordcount good.txt latin.txt -o results/out          | 1 | latin.txt 7 --encoding
            """)
    void aMistakeIsNamedLocallyAndOnACluster(String arguments, int status, String named) throws Exception {
        List<String> words = List.of(arguments.split(" ", -1));

        assertRefused(terminal.fanfold("run", words, "--local"), status, named.split(" ", -1));
        assertThat(Trees.names(terminal.path("results"))).containsExactly("taken");

        assertRefused(terminal.fanfold("run", words), status, named.split(" ", -1));
        await("the clean-up")
                .untilAsserted(
                        () -> assertThat(Trees.names(terminal.path("results"))).containsExactly("taken"));
    }

    @Test
    void anUnreachableCoordinatorIsNamed() throws Exception {
        // Bound but not listening, so the port is this test's own and refuses connections.
        try (Socket reserved = new Socket()) {
            reserved.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            String address = "127.0.0.1:" + reserved.getLocalPort();

            assertRefused(
                    terminal.fanfold("run", "wordcount", "good.txt", "--coordinator", "http://" + address), 3, address);
        }
    }

    @Test
    void aWrongTokenIsNamedButNotShown() throws Exception {
        String wrong = UUID.randomUUID().toString();
        terminal.export("FANFOLD_TOKEN_FILE", terminal.write("token", wrong));

        Program run = terminal.fanfold("run", "wordcount", "good.txt", "-o", "results/out");

        assertRefused(run, 2, "token");
        assertThat(run.err()).doesNotContain(wrong);
    }

    private void assertRefused(Program run, int status, String... named) throws Exception {
        assertThat(run.exitsWith(status).err()).contains(named).doesNotContain("Exception", "\tat ");
        assertThat(run.err().lines()).hasSizeBetween(1, 5);
        assertThat(run.out()).isEmpty();
        assertThat(terminal.path("results/out")).doesNotExist();
        assertThat(Trees.files(terminal.path("results/taken")))
                .singleElement()
                .satisfies(file -> assertThat(file).hasContent("mine"));
        assertThat(terminal.temporaryDirectory()).isEmptyDirectory();
    }
}
