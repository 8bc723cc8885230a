package dev.fanfold.coordinator.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.page.chart.History;
import dev.fanfold.scheduler.status.AttemptState;
import dev.fanfold.scheduler.status.JobState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** What takes a browser: the keyboard, live updates and layout. It leaves screenshots in target/screenshots. */
@EnabledIfEnvironmentVariable(named = "FANFOLD_TEST_BROWSER", matches = "true")
class DashboardBrowserTest {
    @TempDir
    static Path directory;

    private static WatchedCluster cluster;
    private static Chromium browser;
    private static Path words;

    @BeforeAll
    static void start() throws IOException {
        cluster = new WatchedCluster(directory);
        browser = new Chromium(directory);
        words = Files.writeString(directory.resolve("words"), "b a\nb\n");
    }

    @AfterAll
    static void stop() throws IOException {
        browser.close();
        cluster.close();
    }

    @BeforeEach
    void signIn() {
        browser.emulate(1280, "light");
        open("/ui/sign-in");
        browser.tabTo("#token");
        browser.type(cluster.token, Keys.ENTER);
        browser.awaitPresent("#load");
    }

    @AfterEach
    void nothingWentWrongInTheBrowser() {
        assertThat(browser.errors()).isEmpty();
    }

    private static void open(String path) {
        browser.open(cluster.url() + path);
    }

    private static String countWords(String name) throws IOException {
        return cluster.submit("wordcount", name, Map.of(), words);
    }

    @Test
    void submitsCancelsRetriesAndDownloadsByKeyboard() throws IOException {
        Path gate = directory.resolve("gate");
        browser.press("header a[href='/ui/submit']");
        browser.press("button[value=stream]");
        browser.awaitPresent("#mapper");
        browser.tabTo("#inputs");
        browser.type(words.toString());
        browser.tabTo("#mapper");
        browser.type("until [ -e " + gate + " ]; do sleep 0.1; done", Keys.ENTER, "tr a-z A-Z");
        browser.press("#submit button");

        browser.awaitPresent("#timeline .row .bar.stage-1.running");
        browser.press("#cancel summary");
        browser.press("#cancel button");
        browser.press("#retry button");
        browser.awaitPresent("#cancel");
        browser.evaluate("window.neverReloaded = true");
        Files.createFile(gate);
        browser.awaitText("h1 + span", "Succeeded");
        browser.awaitPresent("main:not([data-live]) #timeline .row .bar.stage-1.stopped");
        assertThat(browser.evaluate("window.neverReloaded")).isEqualTo(true);

        browser.press("#result");
        browser.awaitText("#preview", "B A\nB");
        browser.press("#parts a[href$='download/0']");
        browser.until(() -> Files.exists(browser.downloads.resolve("mr-out-0"))
                && Files.size(browser.downloads.resolve("mr-out-0")) > 0);
        assertThat(browser.downloads.resolve("mr-out-0")).hasContent("B A\nB\n");
    }

    @Test
    void aScriptIsUploadedAndComesBackToBeMended() throws IOException {
        Path script = Files.writeString(directory.resolve("shout.py"), "def mapper(line):\n    yield line.upper()\n");
        open("/ui/submit");
        browser.tabTo("#inputs");
        browser.type(words + "-later");
        browser.press("button[value=python]");
        browser.awaitPresent("#script");
        browser.choose("#script", script);
        browser.tabTo("#name");
        browser.type("shout", Keys.ENTER);

        browser.awaitText("#complaint", words + "-later does not exist");
        fits("mend", 1280, "light");
        fits("mend", 320, "dark");
        browser.press("#complaint a");
        browser.until(() -> browser.hasFocus("#inputs[aria-invalid]"));
        Files.copy(words, Path.of(words + "-later"));
        browser.press("#submit .primary");
        browser.awaitText("h1 + span", "Succeeded");

        open("/ui/jobs");
        browser.tabTo("#name");
        browser.type("SHOUT.py", Keys.ENTER);
        browser.until(() -> browser.evaluate("location.search + document.querySelectorAll('#jobs tbody tr').length")
                .equals("?name=SHOUT.py2"));
        assertThat(browser.text("#jobs tbody th")).containsPattern("shout.py\\s+(just now|.* ago)");
    }

    @Test
    void noSecondClickOnCancelOrOnItsConfirmationDoesAnything() throws IOException {
        String id = cluster.submit("stream", null, Map.of("mapper", List.of("sleep 600")), words);
        for (int width : List.of(1280, 320)) {
            browser.emulate(width, "light");
            open("/ui/jobs/" + id);
            browser.press("#cancel summary");
            fits("cancel", width, "light");
            assertThat(browser.evaluate("document.elementFromPoint(" + centreOf("#cancel summary") + ").tagName"))
                    .isEqualTo("SUMMARY");

            String confirmation = centreOf("#cancel button");
            browser.press("#cancel button");
            browser.awaitPresent("#retry");
            assertThat(browser.evaluate("document.elementFromPoint(" + confirmation + ").closest('button')"))
                    .isNull();
            browser.press("#retry button");
            browser.awaitPresent("#cancel");
        }
        cluster.coordinator().cancel(id);
    }

    private static String centreOf(String selector) {
        return (String) browser.evaluate(
                "(box => [box.x + box.width / 2, box.y + box.height / 2].join())(document.querySelector('" + selector
                        + "').getBoundingClientRect())");
    }

    @Test
    void anUpdateKeepsTheFocusAndTheSelectionOnTheSameJob() throws IOException {
        String first = countWords("first");
        browser.awaitText("#job-" + first, "Succeeded");
        browser.tabTo("#job-" + first + " a");
        browser.evaluate("getSelection().selectAllChildren(document.activeElement)");

        String second = countWords("second");
        browser.awaitText("#job-" + second, "Succeeded");

        assertThat(browser.hasFocus("#job-" + second + " + #job-" + first + " a"))
                .isTrue();
        assertThat(browser.evaluate("getSelection().toString()")).isEqualTo("first");
    }

    @Test
    void saysWhileItIsOutOfTouchAndAsksForTheTokenOnceTheSessionIsGone() {
        browser.setOffline(true);
        browser.awaitText("#connection", "does not answer");
        browser.setOffline(false);
        browser.awaitPresent("#connection:empty");
        assertThat(browser.errors()).allMatch(error -> error.contains("ERR_BLOCKED"));

        browser.forgetCookies();
        browser.awaitPresent("#token");
    }

    @Test
    void theAttemptsOfACancelledJobFollowItsRetryAndALogShowsItsEnd() throws IOException {
        String id = cluster.submit("stream", null, Map.of("mapper", List.of("seq 99 >&2; sleep 600")), words);
        open("/ui/jobs/" + id + "/attempts");
        browser.awaitText("#attempt-1-0-1", "Running");
        cluster.coordinator().cancel(id);
        browser.awaitText("#attempt-1-0-1", "Cancelled");
        cluster.coordinator().retry(id);
        browser.press("#attempts tr:has(.running)[id^=attempt-1] a");

        browser.awaitText("section:has(.running) .tail", "99");
        assertThat(browser.evaluate("document.querySelector('.tail samp').getBoundingClientRect().bottom"
                        + " < document.querySelector('.tail pre').getBoundingClientRect().bottom"))
                .isEqualTo(true);
        cluster.coordinator().cancel(id);
    }

    @Test
    void everyPageFitsItsWindowAndNamesItsControls() throws IOException {
        String unbroken = "W".repeat(120);
        Path input = Files.writeString(directory.resolve(unbroken), unbroken + " <img src=x onerror=alert(1)>\n");
        String failed = cluster.submit("stream", unbroken, Map.of("mapper", List.of("cat >&2; false")), input);
        String done = cluster.submit("sort", null, Map.of(), input);
        History history = new History("0troubled", Instant.now(), 60, 8)
                .runAll(3, 12)
                .add(1, 5, AttemptState.LOST, unbroken, 500, 1500, 0)
                .staleReport(2200)
                .backup(1, 5, "worker-0", 2400, 2600, 1500);
        cluster.seed(List.of(history.status(JobState.CANCELLED, "troubled")), history.attempts());
        cluster.awaitEnd(failed);
        cluster.awaitEnd(done);
        Map<String, String> pages = new LinkedHashMap<>();
        pages.put("sign-in", "/ui/sign-in");
        pages.put("jobs", "/ui/jobs");
        pages.put("no-jobs", "/ui/jobs?state=QUEUED");
        pages.put("job", "/ui/jobs/0troubled");
        pages.put("attempts", "/ui/jobs/0troubled/attempts");
        pages.put("failure", "/ui/jobs/" + failed);
        pages.put("task", "/ui/jobs/" + failed + "/tasks/1/0");
        pages.put("result", "/ui/jobs/" + done + "/result");
        pages.put("workers", "/ui/workers");
        pages.put("submit", "/ui/submit?job=groupby");

        for (Map.Entry<String, String> page : pages.entrySet()) {
            open(page.getValue());
            browser.until(() -> browser.evaluate("document.querySelector('#no-timeline')") == null);
            assertThat(
                            browser.evaluate(
                                    "[...document.querySelectorAll('input:not([type=hidden]), textarea, select')].filter(field => !field.labels.length).length"))
                    .as("fields without a label on " + page.getKey())
                    .isEqualTo(0L);
            fits(page.getKey(), 1280, "light");
            fits(page.getKey(), 320, "dark");
        }
    }

    private static void fits(String name, int width, String colourScheme) throws IOException {
        browser.emulate(width, colourScheme);
        browser.screenshot(Path.of("target", "screenshots", name + "-" + width + ".png"));
        assertThat(
                        browser.evaluate(
                                "[...document.querySelectorAll('html, .table')].filter(box => box.scrollWidth > box.clientWidth).length"))
                .as("what scrolls sideways on " + name + " in a window of " + width)
                .isEqualTo(0L);
    }
}
