package dev.fanfold.coordinator;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfold.storage.Storages;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.boot.web.server.Ssl;
import org.springframework.boot.web.server.autoconfigure.ServerProperties;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** Writes the coordinator's base URL to {@code url} in its directory, which is how a launcher learns a chosen port. */
@Component
class AddressFile {
    private static final Logger log = LoggerFactory.getLogger(AddressFile.class);

    private final Path file;
    private final ServerProperties server;

    AddressFile(CoordinatorProperties properties, ServerProperties server) {
        file = properties.directory().toAbsolutePath().resolve("url");
        this.server = server;
    }

    @EventListener
    void write(ApplicationReadyEvent event) throws IOException {
        String port = event.getApplicationContext().getEnvironment().getProperty("local.server.port");
        if (port == null) {
            return;
        }
        InetAddress address = server.getAddress();
        boolean loopback = address != null && address.isLoopbackAddress();
        boolean tls = Ssl.isEnabled(server.getSsl());
        String host = address == null || address.isAnyLocalAddress() ? "127.0.0.1" : address.getHostAddress();
        String url = (tls ? "https://" : "http://") + (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
        Storages.standard().writeAll(file.toUri(), (url + "\n").getBytes(UTF_8), false);
        log.info("Serving on {}", url);
        if (!loopback && !tls) {
            log.warn("The token crosses the network unencrypted. Set server.ssl.bundle, or put a TLS proxy in front.");
        }
    }
}
