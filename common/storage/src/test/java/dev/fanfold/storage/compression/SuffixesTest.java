package dev.fanfold.storage.compression;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SuffixesTest {
    @ParameterizedTest
    @ValueSource(strings = {"x.parquet.gz", "x.parquet.zst", "x.parquet.snappy", "x.parquet.br"})
    void aParquetFileMayBeNamedAfterTheCodecOfItsPages(String name) {
        assertThat(Suffixes.looksCompressed(name, new byte[] {'P', 'A', 'R', '1', 0x15, 4}))
                .isFalse();
        assertThat(Suffixes.looksCompressed(name, new byte[] {'P', 'A', 'R', '2', 0x15, 4}))
                .isTrue();
    }
}
