package dev.fanfold.jobs.grep;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.jobs.GnuTool;
import dev.fanfold.protocol.FailureKind;
import dev.fanfold.runtime.local.LocalJob;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class GrepTest {
    private static final List<String> FLAGS =
            List.of("fixed-strings", "ignore-case", "invert-match", "with-filename", "word-regexp", "line-regexp");

    private static LocalJob grep(String pattern) {
        return LocalJob.of("grep").param("regexp", pattern);
    }

    @Test
    void agreesWithGnuGrep(@TempDir Path directory) throws Exception {
        GnuTool.assumeInstalled("grep");
        for (int seed = 0; seed < 100 * Integer.getInteger("fanfold.fuzz", 1); seed++) {
            Random random = new Random(seed * 7919L);
            RandomPatterns source = new RandomPatterns(random, List.of("^", "$", "\\<", "\\>"));
            LocalJob job = LocalJob.of("grep").splitSize(300 + random.nextInt(3000));
            List<String> gnu = new ArrayList<>(List.of("grep", "--no-filename"));
            for (String flag : FLAGS) {
                if (random.nextInt(flag.equals("fixed-strings") || flag.endsWith("regexp") ? 8 : 3) == 0) {
                    job.param(flag, "true");
                    gnu.add("--" + flag);
                }
            }
            gnu.add(gnu.contains("--fixed-strings") ? "-F" : "-E");
            for (int patterns = 1 + random.nextInt(2); patterns > 0; patterns--) {
                // On an empty match as a word, GNU grep departs from its manual and differs between locales.
                String pattern = gnu.contains("--word-regexp") ? "(" + source.pattern() + ")\\S" : source.pattern();
                job.param("regexp", pattern);
                gnu.add("--regexp=" + pattern);
            }
            for (String name : List.of("z", "a")) {
                Path file = Files.writeString(directory.resolve(name), source.lines(random.nextInt(120)));
                job.input(file);
                gnu.add(file.toString());
            }
            GnuTool expected = GnuTool.run(directory, OS.MAC.isCurrentOs() ? "en_US.UTF-8" : "C.UTF-8", gnu);

            assertThat(expected.status()).as("%s", gnu).isLessThan(2);
            assertThat(new String(job.run().bytes(), ISO_8859_1))
                    .as("seed %d: %s", seed, gnu)
                    .isEqualTo(expected.output());
        }
    }

    @Test
    void crlfGivesTheSameLinesAsLfAtEverySplitSizeAndIsKept() {
        String text = "a\r\n\r\nb a\r\nab\r\na";
        for (int size = 1; size <= text.length(); size++) {
            assertThat(grep("a$").text(text).splitSize(size).run().text()).isEqualTo("a\r\nb a\r\na\n");
        }
        assertThat(grep(".").param("invert-match", "true").text(text).run().text())
                .isEqualTo("\r\n");
    }

    @Test
    void aPatternThatNamesTheCarriageReturnSeesIt() {
        assertThat(grep("\\r$").text("a\r\nb\nc\rd\n").run().text()).isEqualTo("a\r\n");
    }

    @Test
    void bytesThatAreNotUtf8PassThroughAndCountAsOneCharacterEach() {
        byte[] latin1 = "café au lait\nthé\n\0\n".getBytes(ISO_8859_1);

        assertThat(grep("^caf. au").file("menu", latin1).run().bytes())
                .isEqualTo("café au lait\n".getBytes(ISO_8859_1));
        assertThat(grep("").file("menu", latin1).run().bytes()).isEqualTo(latin1);
    }

    @Test
    void aLongLineIsIntactAndNoMatchIsASuccess() {
        String line = "x".repeat(1 << 20) + "needle\n";

        assertThat(grep("needle")
                        .text("a\n" + line + "b\n")
                        .splitSize(100_000)
                        .run()
                        .text())
                .isEqualTo(line);
        assertThat(grep("thread").text(line).run().text()).isEmpty();
    }

    @Test
    void eachLineOfAPatternIsAPattern() {
        assertThat(grep("a\nc").text("a\nb\nc\n").run().lines()).containsExactly("a", "c");
    }

    @Test
    void aMissingOrBadPatternIsWrongUsage() {
        assertThat(LocalJob.of("grep").text("a").run().failure().message()).contains("--regexp PATTERN");
        assertThat(grep("(").text("a").run().failure().kind()).isEqualTo(FailureKind.USAGE);
    }
}
