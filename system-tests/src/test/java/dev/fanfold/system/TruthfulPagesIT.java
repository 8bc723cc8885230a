package dev.fanfold.system;

import static dev.fanfold.system.harness.Waits.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.system.harness.Broker;
import java.io.IOException;
import java.net.CookieManager;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** What the dashboard says when processes die. The worker reaches storage through the coordinator. */
@EnabledIfEnvironmentVariable(named = Broker.INSTALLATION, matches = ".+")
class TruthfulPagesIT extends OnOwnCluster {
    private static final String NOTICE = "No message is getting through the broker";

    private final HttpClient browser =
            HttpClient.newBuilder().cookieHandler(new CookieManager()).build();

    @Override
    void configure() throws IOException {
        cluster.servers()
                .export("FANFOLD_STORAGE_TOKEN", "opens-only-storage")
                .export("FANFOLD_WORKER_COORDINATOR", rest.url())
                .export("FANFOLD_WORKER_DIRECTSTORAGE", false);
        cluster.startWorker(1);
    }

    /** It is one story, since each step would otherwise wait for the last one's victim to start again. */
    @Test
    void aWorkerAndThenTheBrokerDieUnderAHungScript() throws Exception {
        cluster.awaitReady();
        signIn();
        String id = terminal.detach("run", "stream", "--mapper", "echo last words >&2; sleep 600", "books");
        String task = "/ui/jobs/" + id + "/tasks/1/0";
        await("the log so far").until(() -> page(task).contains("<samp>last words"));
        assertThat(page(task)).contains("books/book-0000.txt");

        cluster.workers().get(0).kill();
        await("a lost row").until(() -> page("/ui/workers").contains(">Lost<"));
        assertThat(rest.workers()).isEmpty();

        cluster.broker().kill();
        await("a notice").until(() -> page("/ui/notice").contains(NOTICE));
        for (String path : List.of("/ui/jobs", "/ui/workers", "/ui/submit", task, "/ui/jobs/nosuchjob")) {
            assertThat(page(path)).as(path).contains(NOTICE);
        }
    }

    private void signIn() throws IOException, InterruptedException {
        browser.send(
                HttpRequest.newBuilder(URI.create(rest.url() + "/ui/sign-in"))
                        .header("Content-Type", "application/x-www-form-urlencoded")
                        .POST(HttpRequest.BodyPublishers.ofString("token=" + rest.token()))
                        .build(),
                HttpResponse.BodyHandlers.discarding());
    }

    private String page(String path) throws IOException, InterruptedException {
        return browser.send(
                        HttpRequest.newBuilder(URI.create(rest.url() + path)).build(),
                        HttpResponse.BodyHandlers.ofString())
                .body();
    }
}
