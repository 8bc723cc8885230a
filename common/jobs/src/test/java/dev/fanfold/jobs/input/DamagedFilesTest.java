package dev.fanfold.jobs.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.protocol.FailureKind;
import dev.fanfold.protocol.ReadOptions;
import dev.fanfold.runtime.local.LocalJob;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.DeflaterOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compressed bytes are never taken for content. */
class DamagedFilesTest {
    static final ReadOptions SKIP_DAMAGED = new ReadOptions(false, false, "UTF-8", 0, 1 << 20, true);

    @ParameterizedTest
    @ValueSource(strings = {"wordcount", "sort", "stream"})
    void aTruncatedFileFailsTheJobOrIsSkippedWithNoneOfItsRecords(String name) throws IOException {
        byte[] whole = Packed.gzip(
                IntStream.range(0, 200_000).mapToObj(i -> "lost " + i + "\n").collect(Collectors.joining()));
        LocalJob job = LocalJob.of(name)
                .file("cut.gz", Arrays.copyOf(whole, whole.length - 1000))
                .file("headless.gz", Arrays.copyOf(whole, 5))
                .file("zeroed.gz", new byte[4096])
                .file("sound.gz", Packed.gzip("kept\n"))
                .splitSize(1000)
                .threads(1);
        if (name.equals("stream")) {
            job.param("mapper", "cat");
        }

        assertThat(job.run().failure().message()).contains("cut.gz", "ends too early", "--skip-damaged");

        LocalJob.Result result = job.read(SKIP_DAMAGED).run();
        assertThat(result.lines()).singleElement().asString().startsWith("kept");
        assertThat(result.counter("Note: damaged files skipped")).isEqualTo(3);
        assertThat(result.status().skipped())
                .map(skipped -> skipped.substring(0, skipped.indexOf(':')))
                .containsExactly("cut.gz", "headless.gz", "zeroed.gz");
    }

    @Test
    void manyBadRecordsDoNotHideADamagedFile() {
        LocalJob.Result result = LocalJob.of("wordcount")
                .file("a.txt", "caf\u00e9\n".repeat(30).getBytes(ISO_8859_1))
                .file("zeroed.gz", new byte[4096])
                .read(new ReadOptions(false, false, "UTF-8", 100, 1 << 20, true))
                .threads(1)
                .run();

        assertThat(result.status().skipped()).hasSize(21).last().asString().startsWith("zeroed.gz");
    }

    @Test
    void whatTheLz4CommandWritesIsRead() {
        // The frame of "b\na\n", stored as one uncompressed block with no checksum of its content.
        byte[] frame = HexFormat.of().parseHex("04224d18604082" + "04000080" + "620a610a" + "00000000");

        assertThat(LocalJob.of("sort").file("in.lz4", frame).run().lines()).containsExactly("a", "b");
    }

    @ParameterizedTest
    @ValueSource(strings = {"part-00000.deflate", "part-00000.snappy", "part-00000.lz4", "logs.7z", "old.Z"})
    void otherFormatsAreRefusedByName(String name) throws IOException {
        ByteArrayOutputStream stored = new ByteArrayOutputStream();
        if (name.endsWith("deflate")) {
            try (OutputStream out = new DeflaterOutputStream(stored)) {
                out.write("error\n".getBytes(UTF_8));
            }
        } else {
            // Hadoop's block formats start with the lengths of the plain and the compressed block.
            stored.writeBytes("\0\0\0\6\0\0\0\7`error\n".getBytes(UTF_8));
        }

        for (int splitSize : new int[] {3, 1000}) {
            var failure = LocalJob.of("sort")
                    .file(name, stored.toByteArray())
                    .splitSize(splitSize)
                    .run()
                    .failure();
            assertThat(failure.kind()).isEqualTo(FailureKind.USAGE);
            assertThat(failure.message()).contains("cannot read the .", name);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"train.br", "page.gz", "notes.lz4"})
    void textIsReadWhateverItsName(String name) {
        assertThat(LocalJob.of("sort").file(name, "ñ\ndemat\n").run().lines()).containsExactly("demat", "ñ");
    }

    @Test
    void aJobThatTakesFilesAsTheyAreStoredRefusesOptionsThatItWouldIgnore() {
        ReadOptions latin1 = new ReadOptions(false, false, "ISO-8859-1", 0, 100);

        assertThat(LocalJob.of("checksum")
                        .text("")
                        .read(SKIP_DAMAGED)
                        .run()
                        .failure()
                        .message())
                .contains("--skip-damaged would have no effect");
        assertThat(LocalJob.of("each")
                        .param("command", "cat")
                        .text("")
                        .read(latin1)
                        .run()
                        .failure()
                        .message())
                .contains("--encoding would have no effect");
    }
}
