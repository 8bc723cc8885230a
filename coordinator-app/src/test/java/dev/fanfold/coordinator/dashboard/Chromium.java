package dev.fanfold.coordinator.dashboard;

import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.logging.Level;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.chrome.AddHasCdp;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.remote.HttpCommandExecutor;
import org.openqa.selenium.remote.RemoteExecuteMethod;
import org.openqa.selenium.remote.RemoteWebDriver;
import org.openqa.selenium.remote.http.HttpClient;

/** The machine's own Chromium, headless, and worked by keyboard alone. */
final class Chromium implements AutoCloseable {
    private static final int MAX_TABS = 200;

    final Path downloads;

    private final ChromeDriverService service;
    private final RemoteWebDriver driver;

    Chromium(Path directory) throws IOException {
        downloads = Files.createDirectories(directory.resolve("downloads"));
        ChromeOptions options = new ChromeOptions()
                .setBinary(onPath("chromium"))
                .addArguments("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync")
                .addArguments("--disable-background-networking", "--disable-component-update", "--no-proxy-server")
                .addArguments("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
                .addArguments("--user-data-dir=" + directory.resolve("profile"))
                .setExperimentalOption("prefs", Map.of("download.default_directory", downloads.toString()));
        if (System.getProperty("user.name").equals("root")) {
            // Chromium does not start as root with its sandbox.
            options.addArguments("--no-sandbox");
        }
        options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "ALL"));
        service = new ChromeDriverService.Builder()
                .usingDriverExecutable(onPath("chromedriver"))
                .withTimeout(WatchedCluster.PATIENCE)
                .build();
        service.start();
        try {
            HttpClient client = HttpClient.Factory.createDefault().createClient(service.getUrl());
            driver = new RemoteWebDriver(
                    new HttpCommandExecutor(client, new AddHasCdp().getAdditionalCommands(), service.getUrl()),
                    options);
        } catch (RuntimeException e) {
            service.stop();
            throw e;
        }
    }

    private static File onPath(String program) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map(directory -> new File(directory, program))
                .filter(File::canExecute)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(program + " is not on the PATH."));
    }

    void open(String url) {
        driver.get(url);
    }

    /** A window cannot be made as narrow as a phone, so the page is told a size instead. */
    void emulate(int width, String colourScheme) {
        devTools(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", 1000, "deviceScaleFactor", 1, "mobile", false));
        devTools(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", colourScheme))));
    }

    void setOffline(boolean offline) {
        devTools("Network.enable", Map.of());
        devTools("Network.setBlockedURLs", Map.of("urls", offline ? List.of("*") : List.of()));
    }

    private void devTools(String command, Map<String, Object> parameters) {
        new RemoteExecuteMethod(driver).execute(AddHasCdp.EXECUTE_CDP, Map.of("cmd", command, "params", parameters));
    }

    void type(CharSequence... keys) {
        new Actions(driver).sendKeys(keys).perform();
    }

    void tabTo(String selector) {
        for (int tabs = 0; tabs < MAX_TABS; tabs++) {
            if (hasFocus(selector)) {
                return;
            }
            type(Keys.TAB);
        }
        throw new AssertionError("Tab never reaches " + selector);
    }

    void press(String selector) {
        awaitPresent(selector);
        tabTo(selector);
        type(Keys.ENTER);
    }

    void choose(String selector, Path file) {
        driver.findElement(By.cssSelector(selector)).sendKeys(file.toString());
    }

    boolean hasFocus(String selector) {
        return (Boolean) driver.executeScript("return document.activeElement.matches(arguments[0])", selector);
    }

    Object evaluate(String expression) {
        return driver.executeScript("return " + expression);
    }

    String text(String selector) {
        return driver.findElement(By.cssSelector(selector)).getText();
    }

    void awaitPresent(String selector) {
        until(() -> !driver.findElements(By.cssSelector(selector)).isEmpty());
    }

    void awaitText(String selector, String text) {
        until(() -> text(selector).contains(text));
    }

    void until(Callable<Boolean> condition) {
        await().atMost(WatchedCluster.PATIENCE)
                .ignoreExceptionsInstanceOf(WebDriverException.class)
                .until(condition);
    }

    void forgetCookies() {
        driver.manage().deleteAllCookies();
    }

    /** Returns the errors since the last call: of scripts, of requests and against the content security policy. */
    List<String> errors() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .filter(entry -> entry.getLevel().equals(Level.SEVERE))
                .map(LogEntry::getMessage)
                .toList();
    }

    void screenshot(Path file) throws IOException {
        Files.createDirectories(file.getParent());
        Files.write(file, driver.getScreenshotAs(OutputType.BYTES));
    }

    @Override
    public void close() {
        try {
            driver.quit();
        } finally {
            service.stop();
        }
    }
}
