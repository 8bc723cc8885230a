package dev.fanfold.coordinator.serve;

import dev.fanfold.cluster.token.AccessToken;
import dev.fanfold.scheduler.RequestException;
import dev.fanfold.storage.served.StorageServer;
import jakarta.servlet.FilterChain;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpHeaders;

/** Hands the requests that carry the storage token to the {@link StorageServer}. */
final class StorageFilter extends HttpFilter {
    private static final Logger log = LoggerFactory.getLogger(StorageFilter.class);
    private static final int AT_ONCE_BYTES = 16 << 10;

    private final AccessToken token;
    private final StorageServer server;

    StorageFilter(AccessToken token, StorageServer server) {
        this.token = token;
        this.server = server;
    }

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException {
        if (!token.admits(request)) {
            response.setStatus(HttpServletResponse.SC_UNAUTHORIZED);
            response.setHeader(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
            return;
        }
        StorageServer.Reply reply;
        try {
            reply = server.answer(request.getInputStream());
        } catch (IOException | RequestException brokenOffOrNotActive) {
            response.setStatus(HttpServletResponse.SC_SERVICE_UNAVAILABLE);
            return;
        } catch (RuntimeException e) {
            log.warn("A worker's request for storage was not answered: {}", e.toString());
            response.setStatus(HttpServletResponse.SC_SERVICE_UNAVAILABLE);
            return;
        }
        response.setStatus(reply.status());
        response.setContentType("application/octet-stream");
        response.setContentLengthLong(reply.length());
        if (reply.length() > AT_ONCE_BYTES) {
            Download.start(request.startAsync(), reply);
            return;
        }
        try (InputStream body = reply.body()) {
            body.transferTo(response.getOutputStream());
        }
    }
}
