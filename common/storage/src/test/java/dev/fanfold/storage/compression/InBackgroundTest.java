package dev.fanfold.storage.compression;

import static dev.fanfold.storage.compression.InBackground.BLOCK_BYTES;
import static dev.fanfold.storage.compression.InBackground.DIRECT_BYTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.SequenceInputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InBackgroundTest {
    @ParameterizedTest
    @ValueSource(
            ints = {0, 1, DIRECT_BYTES, DIRECT_BYTES + 1, DIRECT_BYTES + BLOCK_BYTES, DIRECT_BYTES + 5 * BLOCK_BYTES + 7
            })
    void givesEveryByteAndThenTheFailure(int length) throws IOException {
        byte[] bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        try (InputStream in = new InBackground(new ByteArrayInputStream(bytes))) {
            assertThat(Arrays.equals(in.readAllBytes(), bytes)).isTrue();
            assertThat(in.read()).isEqualTo(-1);
        }
        for (Exception failure : List.of(new IOException("damaged"), new IllegalStateException("stopped"))) {
            InputStream failing = new InputStream() {
                @Override
                public int read() throws IOException {
                    if (failure instanceof IOException io) {
                        throw io;
                    }
                    throw (RuntimeException) failure;
                }

                @Override
                public int read(byte[] into, int offset, int count) throws IOException {
                    return read();
                }
            };
            try (InputStream in = new InBackground(new SequenceInputStream(new ByteArrayInputStream(bytes), failing))) {
                assertThat(Arrays.equals(in.readNBytes(length), bytes)).isTrue();
                assertThatThrownBy(in::read).isSameAs(failure);
            }
        }
    }

    @Test
    void anInterruptedCloseLeavesTheSourceOpenUntilItsReadHasEnded() throws Exception {
        Thread reader = Thread.currentThread();
        CountDownLatch reading = new CountDownLatch(1);
        Semaphore mayGoOn = new Semaphore(0);
        CountDownLatch closed = new CountDownLatch(1);
        InputStream in = new InBackground(new InputStream() {
            @Override
            public int read() {
                return 0;
            }

            @Override
            public int read(byte[] into, int offset, int count) {
                if (Thread.currentThread() != reader) {
                    reading.countDown();
                    mayGoOn.acquireUninterruptibly();
                }
                return count;
            }

            @Override
            public void close() {
                closed.countDown();
            }
        });
        in.skipNBytes(DIRECT_BYTES + 1);
        reading.await();

        reader.interrupt();
        assertThatThrownBy(in::close).isInstanceOf(InterruptedIOException.class);

        assertThat(Thread.interrupted()).isTrue();
        assertThat(closed.getCount()).isOne();
        mayGoOn.release();
        closed.await();
    }
}
