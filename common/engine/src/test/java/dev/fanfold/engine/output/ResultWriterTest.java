package dev.fanfold.engine.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanfold.api.UsageException;
import dev.fanfold.api.unstable.write.Parts;
import dev.fanfold.engine.failure.TaskFailure;
import dev.fanfold.engine.shuffle.Memory;
import dev.fanfold.engine.task.TaskControl;
import dev.fanfold.engine.task.TaskResources;
import dev.fanfold.protocol.OutputSpec;
import dev.fanfold.protocol.OutputSpec.Compression;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.Storage;
import dev.fanfold.storage.Storages;
import dev.fanfold.storage.compression.Compressions;
import dev.fanfold.storage.output.StagedPart;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ResultWriterTest {
    private final Storage storage = Storages.standard();

    @TempDir
    Path staging;

    private OutputSpec output = output("file:///out/", Compression.NONE, null);
    private String header;
    private int task;
    private int executions;

    private interface Writing {
        void to(ResultWriter writer) throws IOException;
    }

    @Test
    void partsEndInTheirSuffixAndLieInTheirFolders() throws IOException {
        output = output("file:///out/", Compression.GZIP, null);

        List<StagedPart> parts = write(writer -> {
            table(writer, "", List.of("1"));
            table(writer, "a=50%2F é/b/", List.of("\"2\n\"", "3"));
            for (int piece = 0; piece < 2; piece++) {
                Parts.Binary binary = writer.parts().binary("errors/", ".parquet");
                binary.stream().write(new byte[] {'P'});
                binary.finish(7);
            }
        });

        assertThat(names(parts))
                .containsExactly(
                        "mr-out-3.csv.gz",
                        "a=50%2F é/b/mr-out-3.csv.gz",
                        "errors/mr-out-3-0000.parquet",
                        "errors/mr-out-3-0001.parquet");
        assertThat(texts(parts)).containsExactly("h\n1\n", "h\n\"2\n\"\n3\n", "P", "P");
        assertThat(parts).extracting(StagedPart::records).containsExactly(1L, 2L, 7L, 7L);
    }

    @Test
    void thereIsAPlainPartUnlessTheTaskWritesOnlyTables() throws IOException {
        header = "plain";

        assertThat(texts(write(writer -> {}))).containsExactly("plain\n");
        assertThat(write(ResultWriter::parts)).isEmpty();
        assertThat(texts(write(writer -> table(writer, "t/", List.of())))).containsExactly("h\n");
        assertThat(texts(write(writer -> {
                    writer.buffer().append("line");
                    writer.endLine();
                    table(writer, "t/", List.of("1"));
                })))
                .containsExactly("h\n1\n", "plain\nline\n");
    }

    @Test
    void aStreamHasOneHeaderAndNoFolders() throws IOException {
        output = null;
        Writing twice = writer -> {
            table(writer, "", List.of("1"));
            table(writer, "", List.of("2"));
        };

        assertThat(texts(write(twice))).containsExactly("h\n1\n2\n");
        task = 1;
        assertThat(texts(write(twice))).containsExactly("1\n2\n");
        assertThat(texts(write(ResultWriter::parts))).containsExactly("");
        assertThatThrownBy(() -> write(writer -> table(writer, "t/", List.of())))
                .hasMessageContaining("Add -o DIR");
    }

    @ParameterizedTest
    @CsvSource({"NONE,20000", "NONE,250000", "GZIP,20000", "ZSTD,20000"})
    void piecesHaveAboutTheSizeAndHoldWholeRecordsUnderTheHeader(Compression compression, long size)
            throws IOException {
        output = output("file:///out/", compression, size);
        Random random = new Random(1);
        List<String> records = IntStream.range(0, 25_000)
                .mapToObj(number -> "\"" + number + "\n" + random.nextLong() + "\"")
                .toList();

        List<StagedPart> parts = write(writer -> table(writer, "", records));

        assertThat(parts).hasSizeGreaterThan(2);
        assertThat(parts.subList(0, parts.size() - 1))
                .allSatisfy(part -> assertThat(part.bytes()).isBetween(size, size + size / 16));
        int done = 0;
        for (StagedPart part : parts) {
            List<String> own = records.subList(done, done + (int) part.records());
            assertThat(texts(List.of(part))).containsExactly("h\n" + String.join("\n", own) + "\n");
            done += own.size();
        }
        assertThat(done).isEqualTo(records.size());
    }

    @ParameterizedTest
    @EnumSource
    void rawBytesAreCutAtTheSameLineEndsInWhateverPortionsTheyCome(Compression compression) throws IOException {
        output = output("file:///out/", compression, 50_000L);
        Random random = new Random(2);
        StringBuilder text = new StringBuilder();
        while (text.length() < 500_000) {
            text.append(random.nextLong()).append(random.nextInt(4) == 0 ? "\n" : " ");
        }
        byte[] bytes = text.append("no line end").toString().getBytes(UTF_8);
        List<List<Long>> checksums = new ArrayList<>();

        for (int portion : new int[] {1, 977, bytes.length}) {
            List<StagedPart> parts = write(writer -> {
                for (int from = 0; from < bytes.length; from += portion) {
                    writer.buffer().append(bytes, from, Math.min(portion, bytes.length - from));
                    writer.endRaw();
                }
            });
            List<String> texts = texts(parts);
            assertThat(String.join("", texts)).isEqualTo(text.toString());
            assertThat(texts.subList(0, texts.size() - 1)).isNotEmpty().allMatch(piece -> piece.endsWith("\n"));
            assertThat(parts.stream().map(StagedPart::records))
                    .isEqualTo(
                            texts.stream().map(piece -> piece.lines().count()).toList());
            checksums.add(parts.stream().map(StagedPart::checksum).toList());
        }

        assertThat(checksums).containsOnly(checksums.get(0));
    }

    @Test
    void aPieceHoldsARecordHoweverSmallItShouldBeAndNoneIsLeftOver() throws IOException {
        output = output("file:///out/", Compression.NONE, 1L);

        assertThat(texts(write(writer -> table(writer, "", List.of("1", "2"))))).containsExactly("h\n1\n", "h\n2\n");
        assertThat(names(write(writer -> table(writer, "", List.of())))).containsExactly("mr-out-3-0000.csv");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "../",
                "a/../../",
                "/",
                "/tmp/",
                "a//",
                "./",
                "a",
                "a\0/",
                "\ud800/",
                "_SUCCESS/",
                "_success/",
                "mr-out-0/",
                "a/mr-out-3.csv/",
                ".fanfold-files/",
                ".fanfold-staging-1/"
            })
    void aFolderCannotLeaveTheOutputOrTakeOneOfFanfoldsNames(String folder) {
        assertThatThrownBy(() -> write(writer -> table(writer, folder, List.of())))
                .isInstanceOf(UsageException.class);
        assertThatThrownBy(() -> write(writer -> writer.parts().binary("", "." + folder + "/")))
                .isInstanceOf(UsageException.class);
        assertThat(staging).isEmptyDirectory();
    }

    @Test
    void aNameThatIsTooLongIsRefusedWithItsLimit() throws IOException {
        String longest = "é".repeat(127) + "x/";
        assertThat(write(writer -> table(writer, longest.repeat(4), List.of()))).hasSize(1);

        assertThatThrownBy(() -> write(writer -> table(writer, "x" + longest, List.of())))
                .isInstanceOf(TaskFailure.class)
                .hasMessageContaining("has 256 bytes, and a folder's name may have 255");
        output = output("s3://bucket/out/", Compression.NONE, null);
        assertThatThrownBy(() -> write(writer -> table(writer, longest.repeat(4), List.of())))
                .hasMessageContaining("has 1024 bytes, and this output's paths have room for 955");
    }

    @Test
    void anOutputThatIsLeftOpenFailsTheTaskAndIsDiscarded() {
        assertThatThrownBy(() -> write(writer -> writer.parts().binary("t/", ".parquet")))
                .hasMessageContaining("unfinished");
        assertThat(staging).isEmptyDirectory();
    }

    private static OutputSpec output(String directory, Compression compression, Long partBytes) {
        return new OutputSpec(URI.create(directory), false, false, compression, partBytes);
    }

    private static void table(ResultWriter writer, String folder, List<String> records) {
        Parts.Lines lines = writer.parts().lines(folder, ".csv", "h");
        for (String record : records) {
            lines.buffer().append(record);
            lines.endLine();
        }
        lines.finish();
    }

    private List<StagedPart> write(Writing writing) throws IOException {
        URI location = staging.resolve(executions++ + ".data").toUri();
        try (TaskResources resources = new TaskResources(storage, new Memory(1 << 24), new TaskControl(), staging);
                PartStore store = new PartStore(resources, location, false)) {
            ResultWriter writer = new ResultWriter(output, task, store, header);
            writing.to(writer);
            return writer.finish("mr-out-3");
        }
    }

    private static List<String> names(List<StagedPart> parts) {
        return parts.stream().map(part -> Locations.display(part.name())).toList();
    }

    private List<String> texts(List<StagedPart> parts) throws IOException {
        List<String> texts = new ArrayList<>();
        for (StagedPart part : parts) {
            byte[] stored = storage.readAll(part.source());
            assertThat(stored).hasSize((int) part.bytes());
            InputStream plain = new ByteArrayInputStream(stored);
            boolean compressed = part.name().endsWith(".gz") || part.name().endsWith(".zst");
            try (InputStream in = compressed ? Compressions.decompress(plain, stored, stored.length) : plain) {
                texts.add(new String(in.readAllBytes(), UTF_8));
            }
        }
        return texts;
    }
}
