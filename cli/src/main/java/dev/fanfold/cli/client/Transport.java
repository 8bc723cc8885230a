package dev.fanfold.cli.client;

import dev.fanfold.cli.command.CommandException;
import dev.fanfold.cli.command.ExitStatus;
import dev.fanfold.cli.report.Json;
import dev.fanfold.runtime.Units;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.function.Consumer;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.type.TypeReference;

/**
 * Sends requests to a coordinator, and again while it is away. It uses {@link HttpURLConnection}, which starts in a
 * fraction of the time of {@code java.net.http}.
 */
final class Transport {
    /** One request. It must be safe to repeat. */
    interface Exchange<T> {
        T over(HttpURLConnection connection) throws IOException;
    }

    /** The part of RFC 9457's problem details that users see. */
    record Problem(@Nullable String detail) {}

    /** The coordinator is there, but cannot serve yet. */
    private static final class UnavailableException extends IOException {
        UnavailableException(String message) {
            super(message);
        }
    }

    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
    private static final Duration READ_TIMEOUT = Duration.ofSeconds(30);
    private static final Duration RETRY_PAUSE = Duration.ofMillis(300);
    private static final int MAX_PROBLEM_BYTES = 1 << 20;

    private final Endpoint endpoint;
    private final Duration laterPatience;
    private final Consumer<String> notices;
    private volatile Duration patience;
    private volatile URI url;

    /** Makes a transport that bears an outage for {@code firstPatience} until it has had an answer. */
    Transport(Endpoint endpoint, Duration firstPatience, Duration laterPatience, Consumer<String> notices) {
        this.endpoint = endpoint;
        this.patience = firstPatience;
        this.laterPatience = laterPatience;
        this.notices = notices;
        this.url = endpoint.urls().get(0);
    }

    URI url() {
        return url;
    }

    <T> T send(String method, String path, Exchange<T> exchange) throws InterruptedException {
        long firstFailureNanos = 0;
        boolean announced = false;
        for (int failures = 0; ; ) {
            try {
                T answer = exchange.over(open(method, path));
                patience = laterPatience;
                if (announced) {
                    notices.accept("The coordinator at " + url + " is back.");
                }
                return answer;
            } catch (JacksonException e) {
                throw notACoordinator(e);
            } catch (IOException e) {
                if (e instanceof UnavailableException) {
                    patience = laterPatience;
                }
                if (failures++ == 0) {
                    firstFailureNanos = System.nanoTime();
                }
                if (failures % endpoint.urls().size() == 0) {
                    if (System.nanoTime() - firstFailureNanos >= patience.toNanos()) {
                        throw unreachable(e);
                    }
                    if (!announced) {
                        notices.accept(outage(e) + " Trying again for " + Units.duration(patience) + ".");
                        announced = true;
                    }
                    Thread.sleep(RETRY_PAUSE.toMillis());
                }
                url = endpoint.urls()
                        .get((endpoint.urls().indexOf(url) + 1)
                                % endpoint.urls().size());
            }
        }
    }

    /** Returns the body of a successful answer, and throws for any other. A 404 has a {@link FileNotFoundException} as its cause. */
    InputStream body(HttpURLConnection connection) throws IOException {
        int status = connection.getResponseCode();
        if (status / 100 == 2) {
            return connection.getInputStream();
        }
        if (status == HttpURLConnection.HTTP_UNAUTHORIZED || status == HttpURLConnection.HTTP_FORBIDDEN) {
            throw CommandException.usage(endpoint.refusal(url));
        }
        String detail = detail(connection);
        if (status >= HttpURLConnection.HTTP_BAD_GATEWAY && status <= HttpURLConnection.HTTP_GATEWAY_TIMEOUT) {
            throw new UnavailableException(detail == null ? "HTTP status " + status : detail);
        }
        if (status >= HttpURLConnection.HTTP_INTERNAL_ERROR) {
            String cause = detail == null ? "HTTP status " + status + "." : detail;
            throw new CommandException(ExitStatus.FAILURE, "The coordinator at " + url + " failed: " + cause);
        }
        if (detail == null) {
            throw notACoordinator(new IOException("HTTP status " + status));
        }
        throw new CommandException(
                ExitStatus.USAGE,
                detail,
                status == HttpURLConnection.HTTP_NOT_FOUND ? new FileNotFoundException() : null);
    }

    private HttpURLConnection open(String method, String path) throws IOException {
        HttpURLConnection connection =
                (HttpURLConnection) URI.create(url + path).toURL().openConnection();
        if (connection instanceof HttpsURLConnection secure && endpoint.tls() != null) {
            secure.setSSLSocketFactory(endpoint.tls());
        }
        connection.setRequestMethod(method);
        connection.setConnectTimeout((int) CONNECT_TIMEOUT.toMillis());
        connection.setReadTimeout((int) READ_TIMEOUT.toMillis());
        connection.setInstanceFollowRedirects(false);
        connection.setRequestProperty("Accept", "*/*");
        if (endpoint.token() != null) {
            connection.setRequestProperty("Authorization", "Bearer " + endpoint.token());
        }
        return connection;
    }

    private static @Nullable String detail(HttpURLConnection connection) throws IOException {
        try (InputStream error = connection.getErrorStream()) {
            if (error == null || !String.valueOf(connection.getContentType()).contains("json")) {
                return null;
            }
            return Json.read(error.readNBytes(MAX_PROBLEM_BYTES), new TypeReference<Problem>() {})
                    .detail();
        }
    }

    private String outage(IOException cause) {
        String reason = cause instanceof UnknownHostException ? "Unknown host" : String.valueOf(cause.getMessage());
        return "Cannot reach the coordinator at " + url + ": " + reason + (reason.endsWith(".") ? "" : ".");
    }

    private CommandException unreachable(IOException cause) {
        String advice = "Check the URL, and that the coordinator is running.";
        if (cause instanceof SSLException) {
            advice = cause.getCause() instanceof CertificateException
                    ? "If its certificate is your own, set " + Endpoint.CA_CERT + " to the PEM file that signed it."
                    : "Check that it speaks TLS on this port.";
        }
        return new CommandException(ExitStatus.UNREACHABLE, outage(cause) + "\n" + advice, cause);
    }

    private CommandException notACoordinator(Exception cause) {
        String answer = cause instanceof JacksonException ? "not the JSON expected" : cause.getMessage();
        return new CommandException(
                ExitStatus.UNREACHABLE,
                url + " does not answer as a coordinator does (" + answer
                        + ").\nCheck the host, the port, and http or https.",
                cause);
    }
}
