package dev.fanfold.storage.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class S3LimitsTest {
    @Test
    void theAllowedPartsHoldTheDocumentedSize() {
        long bytes = IntStream.range(0, Upload.MAX_PARTS)
                .mapToLong(S3ObjectWriter::partBytes)
                .sum();

        assertThat(bytes >> 30).isEqualTo(820);
    }

    @Test
    void aNameThatIsNotUtf8IsRefusedAndNotMangled() {
        assertThatThrownBy(() -> ObjectKey.of(URI.create("s3://bucket/caf%E9"))).hasMessageContaining("must be UTF-8");
    }
}
