package dev.fanfold.jobs.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.protocol.OutputSpec;
import dev.fanfold.protocol.ReadOptions;
import dev.fanfold.runtime.local.LocalJob;
import dev.fanfold.storage.Locations;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code --header} and {@code --one-header}. In these tables just the last line of each row ends with a full stop. */
class HeaderTest {
    private static final String HEADER = "id,\"two\nlines\",end.\n";
    private static final List<String> VALUES = List.of(
            "plain", "5\" nail", "\"a\nb\"", "\"\n\n1,x,\n\"", "\"say \"\"\n\"\"hi\"\"\"", "\"a\r\nb\"", "\"\"");

    /** Prints its input, and fails unless that ends with a whole row. */
    private static final String WHOLE_ROWS = "awk '{ print; last = $0 } END { exit last !~ /\\.\\r?$/ }'";

    @TempDir
    Path directory;

    private static String rows(int seed, int count) {
        Random random = new Random(seed);
        StringBuilder rows = new StringBuilder();
        for (int id = 0; id < count; id++) {
            rows.append(id)
                    .append(',')
                    .append(VALUES.get(random.nextInt(VALUES.size())))
                    .append(",end.\n");
        }
        return rows.toString();
    }

    private static LocalJob job(String mapper) {
        return LocalJob.of("stream")
                .param("mapper", mapper)
                .param("header", "true")
                .attempts(1);
    }

    private static LocalJob underOneHeader(String mapper) {
        return job(mapper).param("one-header", "true");
    }

    @ParameterizedTest
    @CsvSource({"',', 7, 8", "',', 1500, 1000", ";, 97, 60", "'\t', 97, 60"})
    void everyMapperGetsTheWholeHeaderAndWholeRows(char delimiter, int splitSize, int count) {
        String table = (HEADER + rows(splitSize, count)).replace(',', delimiter);

        assertThat(underOneHeader(WHOLE_ROWS)
                        .text(table)
                        .splitSize(splitSize)
                        .run()
                        .text())
                .isEqualTo(table);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"a b\n\"x y\n1 2\r3\n4 \"5\n6\n", "{\"a\":1}\n{\"a\":\"b,\"}\n{\"a\":2}\n", "\"a\n1\n2\n3\n"})
    void linesThatAreNoSoundTablePassOnceEach(String text) {
        assertThat(job("tail -n +2").text(text).splitSize(4).run().text())
                .isEqualTo(text.substring(text.indexOf('\n') + 1));
    }

    @Test
    void aQuoteThatOutlastsTheLimitFailsTheJobUnlessTheFileIsNotSplit() {
        String table = "a,b\n" + "1,2\n".repeat(5000) + "3,\"open\n" + "4,5\n".repeat(5000);
        LocalJob job = underOneHeader("cat")
                .read(new ReadOptions(false, false, "UTF-8", 0, 1000))
                .text(table);

        assertThat(job.splitSize(9000).run().failure().message())
                .contains("byte 20004", "within 1000 bytes", "--no-split");
        assertThat(job.noSplit().run().text()).isEqualTo(table);
    }

    @Test
    void theHeaderLeadsEvenIfTheFirstMappersPrintNothing() {
        LocalJob job = underOneHeader("awk 'NR > 1 && $0 > 2 { if (!n++) print \"big\"; print }'");

        assertThat(job.text("").text("n\n1\n2\n3\n4\n").splitSize(2).run().lines())
                .containsExactly("big", "3", "4");
    }

    @Test
    void aFirstLineThatIsNoHeaderIsNeverDropped() {
        assertThat(underOneHeader("tail -n +2")
                        .text("n\n1\n2\n")
                        .splitSize(2)
                        .run()
                        .failure()
                        .message())
                .contains("began with '1' and another with '2'");
    }

    @Test
    void eachPartHasTheHeaderOnceAndWholeRows() throws IOException {
        Path output = directory.resolve("out");
        String rows = rows(1, 100);
        underOneHeader("cat")
                .text(HEADER + rows)
                .text(HEADER + rows)
                .splitSize(1200)
                .output(new OutputSpec(
                        Locations.asDirectory(output.toUri()), false, false, OutputSpec.Compression.NONE, 300L))
                .run()
                .bytes();

        StringBuilder all = new StringBuilder();
        try (var files = Files.list(output)) {
            for (Path part : files.filter(file -> file.toString().contains("mr-out"))
                    .sorted()
                    .toList()) {
                String text = Files.readString(part);
                assertThat(text).startsWith(HEADER).endsWith(".\n").hasSizeLessThan(400);
                all.append(text.substring(HEADER.length()));
            }
        }
        assertThat(all).hasToString(rows + rows);
    }
}
