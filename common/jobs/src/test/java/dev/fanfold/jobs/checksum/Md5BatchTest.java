package dev.fanfold.jobs.checksum;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class Md5BatchTest {
    private final Random random = new Random(1);
    private final Md5Batch batch = new Md5Batch();
    private final MessageDigest jdk = Algorithm.MD5.newDigest();
    private final ByteArrayOutputStream expected = new ByteArrayOutputStream();

    private void add(int length) {
        byte[] message = new byte[length];
        random.nextBytes(message);
        expected.writeBytes(jdk.digest(message));
        System.arraycopy(message, 0, batch.buffer(), 0, length);
        batch.add(length);
        if (batch.isFull()) {
            assertSameAsTheJdk();
        }
    }

    private void assertSameAsTheJdk() {
        assertThat(Arrays.copyOf(batch.digestAll(), expected.size())).isEqualTo(expected.toByteArray());
        expected.reset();
    }

    @Test
    void everyLengthOfPaddingInFullBatches() {
        IntStream.range(0, 10_000).forEach(i -> add(i % 300));
        assertSameAsTheJdk();
    }

    @Test
    void theLargestMessages() {
        IntStream.range(0, 11).forEach(i -> add(Md5Batch.MAX_MESSAGE_BYTES - i));
        assertSameAsTheJdk();
    }

    @Test
    void batchesOfAnySizeInWhichEitherLaneEndsFirst() {
        for (int round = 0; round < 500 * Integer.getInteger("fanfold.fuzz", 1); round++) {
            random.ints(random.nextInt(8), 0, 15).forEach(bits -> add(random.nextInt(1 << bits)));
            assertSameAsTheJdk();
        }
    }
}
