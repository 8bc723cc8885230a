package dev.fanfold.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.system.jobs.CuedDedupe;
import dev.fanfold.system.jobs.Cues;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** It takes a new worker for each phase, which is too slow for every build. */
@EnabledIfEnvironmentVariable(named = "FANFOLD_TEST_RABBITMQ", matches = ".+")
class CorpusIT extends OnOwnCluster {
    private static final int PHASES = 6;

    @Test
    void aClusterThatLosesAWorkerInEachPhaseWritesTheBytesOfALocalRun() throws Exception {
        Random random = new Random(1);
        StringBuilder documents = new StringBuilder();
        for (int id = 0; id < 6000; id++) {
            String words = new Random(random.nextInt(3000))
                    .ints(40, 0, 500)
                    .mapToObj(word -> "w" + word)
                    .collect(Collectors.joining(" "));
            documents.append("{\"id\":%d,\"text\":\"%s %d\"}\n".formatted(id, words, random.nextInt(3)));
        }
        terminal.write("corpus.jsonl", documents.toString());
        String expected = terminal.fanfold("run", "dedupe", "--by", "text", "--near", "0.8", "corpus.jsonl", "--local")
                .result();
        for (int stage = 1; stage <= PHASES; stage++) {
            script.order(stage + "-0-1", Cues.HOLD);
        }
        cluster.keepWorkers(2);

        String id = terminal.detach(
                script.run(CuedDedupe.class),
                "--param",
                "by=text",
                "--param",
                "near=0.8",
                "--param",
                "secret=1,2",
                "corpus.jsonl",
                "--split-size",
                "400k",
                "--reducers",
                3,
                "--no-backups");
        for (int stage = 1; stage <= PHASES; stage++) {
            cluster.worker(script.awaitBegun(stage + "-0-1", 1).get(0).pid()).kill();
            cluster.keepWorkers(2);
        }

        assertThat(rest.result(id)).isEqualTo(expected);
        assertThat(expected.lines()).hasSizeBetween(2500, 2700);
        assertThat(rest.job(id).stages()).hasSize(1 + PHASES);
    }
}
