package dev.fanfold.storage.output;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanfold.protocol.OutputSpec;
import dev.fanfold.protocol.RefusedException;
import dev.fanfold.storage.s3.NeedsObjectStore;
import java.net.URI;
import java.util.UUID;
import org.junit.jupiter.api.Test;

@NeedsObjectStore
class S3OutputTest extends OutputContract {
    private final URI root = URI.create(System.getenv("FANFOLD_TEST_S3") + UUID.randomUUID() + "/");

    @Override
    URI root() {
        return root;
    }

    @Test
    void aMissingBucketIsRefusedBeforeTheJobRuns() {
        OutputSpec spec =
                new OutputSpec(URI.create("s3://no-such-bucket/out/"), false, false, OutputSpec.Compression.NONE);

        assertThatThrownBy(() -> OutputDirectory.of(STORAGE, spec, "job").check())
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining("bucket does not exist");
    }
}
