package dev.fanfold.storage.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanfold.protocol.InputSpec;
import dev.fanfold.protocol.JobSpec;
import dev.fanfold.protocol.Parallelism;
import dev.fanfold.protocol.Policy;
import dev.fanfold.protocol.ReadOptions;
import dev.fanfold.protocol.RefusedException;
import dev.fanfold.storage.listing.InputLister;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HalfCommittedInputTest {
    @ParameterizedTest
    @ValueSource(strings = {"s3://bucket/results", "s3://bucket/results/out", "s3://bucket/results/out/mr-*"})
    void anOutputIsNoInputBetweenTheStartOfItsCommitAndItsMark(String path) throws IOException {
        try (FakeS3 store = new FakeS3()) {
            store.put("bucket/results/out/mr-out-0", "old or new");
            store.put("bucket/results/out/.fanfold-staging-j1/committing", "");
            assertThatThrownBy(() -> list(store, path))
                    .isInstanceOf(RefusedException.class)
                    .hasMessageContaining("s3://bucket/results/out is an output whose commit has not ended");

            store.put("bucket/results/out/_SUCCESS", "");
            assertThat(list(store, path)).contains("s3://bucket/results/out/mr-out-0");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"s3://bucket/out", "s3://bucket/out/errors", "s3://bucket/out/errors/day=1/*.csv"})
    void norIsAFolderOfIt(String path) throws IOException {
        try (FakeS3 store = new FakeS3()) {
            store.put("bucket/out/errors/day=1/mr-out-0.csv", "old or new");
            store.put("bucket/out/.fanfold-files", "");
            store.put("bucket/out/.fanfold-staging-j1/committing", "");
            assertThatThrownBy(() -> list(store, path)).hasMessageContaining("s3://bucket/out is an output whose");

            store.put("bucket/out/_SUCCESS", "");
            assertThat(list(store, path)).hasSize(1);
        }
    }

    private static List<String> list(FakeS3 store, String path) throws IOException {
        JobSpec spec = new JobSpec(
                "sort",
                null,
                Map.of(),
                URI.create("file:///"),
                List.of(),
                List.of(),
                List.of(),
                ReadOptions.DEFAULT,
                null,
                Parallelism.DEFAULT,
                Policy.DEFAULT);
        List<String> names = new ArrayList<>();
        new InputLister(store.storage("user"), spec, new InputLister.Options(false, false, List.of()))
                .list(InputSpec.of(path), file -> names.add(file.name()));
        return names;
    }
}
