package dev.fanfold.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.protocol.Counters;
import dev.fanfold.scheduler.status.JobStatus;
import dev.fanfold.system.harness.Broker;
import dev.fanfold.system.harness.Corpus;
import dev.fanfold.system.harness.Trees;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** A worker that reaches all storage through the coordinator. */
@EnabledIfEnvironmentVariable(named = Broker.INSTALLATION, matches = ".+")
class ServedStorageIT extends OnOwnCluster {
    private static final String STORAGE_TOKEN = "opens-only-storage";

    @Override
    void configure() throws IOException {
        terminal.export("FANFOLD_KEPT", terminal.path("kept"));
        cluster.servers()
                .export("FANFOLD_KEPT_WORK", terminal.path("kept/fanfold-kept"))
                .export("FANFOLD_STORAGE_TOKEN", STORAGE_TOKEN)
                .export("FANFOLD_WORKER_COORDINATOR", rest.url())
                .export("FANFOLD_WORKER_DIRECTSTORAGE", false);
        cluster.startWorker(2);
    }

    @BeforeEach
    void awaitWorker() {
        cluster.awaitReady();
    }

    @Test
    void aShuffleEqualsALocalRunWhoseWorkItCanResume() throws Exception {
        Corpus large = new Corpus(terminal.path("large"), 3, 15_000);
        List<Object> sort = List.of("run", "sort", "large/*.txt", "--reducers", 2, "--split-size", "400k");
        terminal.fanfold(sort, "-o", "local", "--local").exitsWith(0);
        terminal.fanfold(sort, "-o", "served").exitsWith(0);

        JobStatus resumed =
                terminal.fanfold(sort, "-o", "local", "--resume", "--json").summary();

        assertThat(Trees.output(terminal.path("served")))
                .isEqualTo(Corpus.sorted(large.text()))
                .isEqualTo(Trees.output(terminal.path("local")));
        assertThat(terminal.path("served/mr-out-0")).hasSameBinaryContentAs(terminal.path("local/mr-out-0"));
        assertThat(resumed.counters()).containsKey(Counters.REUSED_TASKS).doesNotContainKey(Counters.REDONE_TASKS);
    }

    @Test
    void aCommandGetsACopyAndALocalRunResumesItsFiles() throws Exception {
        Path paths = terminal.path("paths");
        List<Object> each = List.of(
                "run", "each", "--command", "cp {} {out}/{/}.copy; echo {} >> " + paths, "books", "-o", "copies");
        terminal.fanfold(each).exitsWith(0);
        terminal.fanfold(each, "--resume", "--local").exitsWith(0);

        for (Path book : Trees.files(corpus.directory())) {
            assertThat(terminal.path("copies/" + book.getFileName() + ".copy")).hasSameBinaryContentAs(book);
        }
        assertThat(Files.readAllLines(paths)).hasSize(4).allMatch(path -> path.contains("/workers/"));
    }

    @Test
    void aCopyMakesNoDifferenceToTheResultAndLosesNothing() throws Exception {
        List<Object> each = List.of(
                "run", "each", "--command", "md5sum {}; echo {//}/; date -r {} +%s; seq 30000", "books/../books/.");

        assertThat(terminal.fanfold(each).result())
                .isEqualTo(terminal.fanfold(each, "--local").result());
        assertThat(terminal.fanfold("run", "each", "--command", "touch {}.done", "books", "--attempts", 1)
                        .exitsWith(1)
                        .err())
                .contains(".done beside its copy");
        terminal.write("sums", "d41d8cd98f00b204e9800998ecf8427e  books/book-0000.txt\n");
        assertThat(terminal.fanfold("run", "checksum", "--check", "sums")
                        .exitsWith(2)
                        .err())
                .contains("none of the job's inputs");
    }

    @Test
    void eachTokenOpensOnlyItsOwnRoutes() throws Exception {
        assertThat(status("/api/jobs", STORAGE_TOKEN)).isEqualTo(401);
        assertThat(status("/storage/1", rest.token())).isEqualTo(401);
        assertThat(status("/storage/1", STORAGE_TOKEN)).isEqualTo(409);
    }

    private int status(String path, String token) throws IOException {
        HttpURLConnection post =
                (HttpURLConnection) URI.create(rest.url() + path).toURL().openConnection();
        post.setRequestMethod("POST");
        post.setRequestProperty("Authorization", "Bearer " + token);
        return post.getResponseCode();
    }
}
