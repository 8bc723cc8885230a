package dev.fanfold.coordinator.serve;

import dev.fanfold.storage.served.StorageServer;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends an answer as fast as its worker takes it, and holds no thread meanwhile. One reducer may keep hundreds of
 * answers waiting, so two would otherwise use up the web server's threads.
 */
final class Download implements WriteListener, AsyncListener {
    private static final Logger log = LoggerFactory.getLogger(Download.class);
    private static final int BLOCK_BYTES = 64 << 10;

    /** Ends an answer whose worker is gone without a word. A worker that is still there asks for the rest. */
    private static final Duration LONGEST = Duration.ofMinutes(5);

    private final AsyncContext context;
    private final ServletOutputStream out;
    private final InputStream body;

    private Download(AsyncContext context, InputStream body) throws IOException {
        this.context = context;
        this.out = context.getResponse().getOutputStream();
        this.body = body;
    }

    static void start(AsyncContext context, StorageServer.Reply reply) throws IOException {
        Download download = new Download(context, reply.body());
        context.setTimeout(LONGEST.toMillis());
        context.addListener(download);
        download.out.setWriteListener(download);
    }

    /** What this throws makes the web server close the connection. */
    @Override
    public void onWritePossible() throws IOException {
        byte[] block = new byte[BLOCK_BYTES];
        while (out.isReady()) {
            int count = body.read(block);
            if (count < 0) {
                context.complete();
                return;
            }
            out.write(block, 0, count);
        }
    }

    @Override
    public void onError(Throwable failure) {
        closeBody();
        context.complete();
    }

    @Override
    public void onError(AsyncEvent event) {
        closeBody();
    }

    /** Leaving the timeout unanswered makes the web server close the connection. */
    @Override
    public void onTimeout(AsyncEvent event) {
        closeBody();
    }

    @Override
    public void onComplete(AsyncEvent event) {
        closeBody();
    }

    @Override
    public void onStartAsync(AsyncEvent event) {}

    private void closeBody() {
        try {
            body.close();
        } catch (IOException e) {
            log.debug("An object that was served could not be closed.", e);
        }
    }
}
