package dev.fanfold.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.system.harness.Program;
import dev.fanfold.system.harness.StoreProxy;
import dev.fanfold.system.harness.Waits;
import dev.fanfold.system.jobs.CuedWordCount;
import dev.fanfold.system.jobs.Cues;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** Input, shuffle and output on S3, so that the workers share no disk. */
@EnabledIfEnvironmentVariable(named = "FANFOLD_TEST_S3", matches = "s3://.+/")
class ObjectStoreIT extends OnOwnCluster {
    private static final int REQUEST_TRIES = 6;

    private final String root = System.getenv("FANFOLD_TEST_S3") + UUID.randomUUID();

    @AutoClose
    private final StoreProxy proxy = new StoreProxy(URI.create(System.getenv("AWS_ENDPOINT_URL")));

    ObjectStoreIT() throws IOException {}

    @Override
    void configure() {
        terminal.inherit("AWS_");
        cluster.servers()
                .inherit("AWS_")
                .export("AWS_ENDPOINT_URL", proxy.endpoint())
                .export("FANFOLD_STORAGE", root + "/storage");
    }

    @Test
    void aJobSurvivesAKilledWorker() throws Exception {
        terminal.fanfold("run", "sort", "books", "--reducers", 4, "-o", root + "/in", "--local")
                .exitsWith(0);
        cluster.keepWorkers(2);
        script.order("2-0-1", Cues.HOLD);
        Program run = terminal.fanfold(
                script.run(CuedWordCount.class),
                root + "/in",
                "--split-size",
                "8k",
                "--reducers",
                3,
                "-o",
                root + "/out",
                "--json");

        cluster.worker(script.awaitBegun("2-0", 1).get(0).pid()).kill();

        assertThat(run.summary().attempts().lost()).isOne();
        assertThat(terminal.fanfold("run", "sort", root + "/out", "--local").result())
                .isEqualTo(corpus.wordCount());
        assertThat(terminal.fanfold("run", "checksum", "--root", root + "/out", "--local")
                        .result()
                        .lines())
                .map(line -> line.substring(line.lastIndexOf(' ') + 1))
                .containsExactly("_SUCCESS", "mr-out-0", "mr-out-1", "mr-out-2");
        assertThat(cluster.storage()).doesNotExist();
    }

    @Test
    void aResumedJobFindsFinishedTasksInTheStore() throws Exception {
        cluster.keepWorkers(2);
        String out = root + "/resumed";
        List<Object> run =
                List.of(script.wordCount(corpus), "--reducers", 2, "--attempts", 1, "--no-backups", "-o", out);
        script.order("2", Cues.THROW);
        terminal.fanfold(run).exitsWith(1);
        script.order("2", Cues.GO);

        assertThat(terminal.fanfold(run, "--resume").exitsWith(0).err()).contains("4 of 6 tasks");
        assertThat(terminal.fanfold(run, "--resume").exitsWith(0).err()).contains("6 of 6 tasks");

        assertThat(script.begun("1")).hasSize(4);
        assertThat(terminal.fanfold("run", "sort", out, "--local").result()).isEqualTo(corpus.wordCount());
    }

    @Test
    void aCommitThatHasBegunWaitsForTheStore() throws Exception {
        String out = root + "/replaced";
        terminal.fanfold("run", "sort", "books", "--reducers", 4, "-o", out, "--local")
                .exitsWith(0);
        cluster.keepWorkers(2);
        proxy.refuse(StoreProxy.Requests.COPIES, 1, Duration.ofHours(1));

        Program run = terminal.fanfold("run", "wordcount", "books", "--reducers", 1, "-o", out, "--overwrite");
        Waits.await("a copy that fails for good").until(() -> proxy.refused() >= REQUEST_TRIES);
        proxy.recover();

        run.exitsWith(0);
        assertThat(terminal.fanfold("run", "sort", out, "--local").result()).isEqualTo(corpus.wordCount());
    }

    @Test
    void parquetPartitionsAreWrittenAndReadBack() throws Exception {
        StringBuilder rows = new StringBuilder("k,n,text\n");
        for (int n = 0; n < 30_000; n++) {
            rows.append(n % 2 == 0 ? "a/b," : "c,")
                    .append(n)
                    .append(",row ")
                    .append(n)
                    .append('\n');
        }
        terminal.write("rows.csv", rows.toString());
        String table = root + "/table";

        terminal.fanfold(
                        "run",
                        "convert",
                        "rows.csv",
                        "--output-format",
                        "parquet",
                        "--partition-by",
                        "k",
                        "-o",
                        table,
                        "--local")
                .exitsWith(0);

        assertThat(terminal.fanfold(
                                "run",
                                "groupby",
                                "--by",
                                "k",
                                "--count",
                                "--max",
                                "n",
                                table,
                                "--split-size",
                                "50k",
                                "--local")
                        .result())
                .isEqualTo("k,count,max_n\na/b,15000,29998\nc,15000,29999\n");
    }

    @Test
    void archivesAreReadAndAReplacedObjectFailsTheJob() throws Exception {
        terminal.start("pack", "sh", "-c", "tar -czf books.tar.gz books").exitsWith(0);
        ToolProvider.findFirst("jar")
                .orElseThrow()
                .run(
                        System.out,
                        System.err,
                        "-cMf",
                        terminal.path("books.zip").toString(),
                        "-C",
                        terminal.path("books").toString(),
                        ".");
        String in = root + "/archives";
        List<Object> upload = List.of("run", "each", "--command", "cp {} {out}", "-o", in, "--overwrite", "--local");
        terminal.fanfold(upload, "books.tar.gz", "books.zip").exitsWith(0);
        for (String archive : List.of("/books.tar.gz", "/books.zip")) {
            assertThat(terminal.fanfold("run", "wordcount", in + archive, "--split-size", "5k", "--local")
                            .result())
                    .isEqualTo(corpus.wordCount());
        }

        script.order("1", Cues.HOLD);
        Program run = terminal.fanfold(script.run(CuedWordCount.class), in + "/books.zip", "--local");
        script.awaitBegun("1", 1);
        terminal.fanfold(upload, terminal.write("other/books.zip", "other bytes ".repeat(50_000)))
                .exitsWith(0);
        script.order("1", Cues.GO);

        assertThat(run.exitsWith(1).err()).contains("books.zip was replaced");
    }
}
