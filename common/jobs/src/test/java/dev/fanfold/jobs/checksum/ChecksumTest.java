package dev.fanfold.jobs.checksum;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.api.Job;
import dev.fanfold.jobs.GnuTool;
import dev.fanfold.protocol.FailureKind;
import dev.fanfold.runtime.local.LocalJob;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.Storages;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChecksumTest {
    private static final String MD5_OF_A = "0cc175b9c0f1b6a831c399e269772661";
    private static final String SHA1_OF_A = "86f7e437faa5a7fce15d1ddcb9eaeaea377667b8";

    /** One character to a byte. */
    private static final List<String> AWKWARD_NAMES = List.of(
            "a.txt",
            "a/b",
            ".hidden/c",
            " lead",
            "trail ",
            "*star",
            "back\\slash",
            "line\nfeed",
            "return\r",
            // APFS refuses a name that is not UTF-8.
            OS.MAC.isCurrentOs() ? "cafe" : "caf\u00e9",
            "50%+1",
            "(x) = y",
            "#hash");

    @TempDir
    Path directory;

    private Path tree;

    @BeforeEach
    void createTree() throws IOException {
        tree = Files.createDirectory(directory.resolve("the tree+"));
    }

    private void write(String name, byte[] content) throws IOException {
        Storages.standard().writeAll(Locations.resolve(tree.toUri(), name.getBytes(ISO_8859_1)), content, false);
    }

    private void writeA(String... names) throws IOException {
        for (String name : names) {
            write(name, new byte[] {'a'});
        }
    }

    private void writeAwkwardFiles() throws IOException {
        Random random = new Random(1);
        for (String name : AWKWARD_NAMES) {
            byte[] content = new byte[random.nextInt(300_000)];
            random.nextBytes(content);
            write(name, content);
        }
        write("empty", new byte[0]);
        write("stored.gz", new byte[] {0x1F, (byte) 0x8B, 8, 0});
    }

    private String gnuOverTree(String command) throws Exception {
        String script = "find . -type f -printf '%P\\0' | sort -z | xargs -0 " + command + " --";
        return GnuTool.run(tree, "C", List.of("sh", "-c", script)).output();
    }

    private LocalJob checksum() {
        return LocalJob.of("checksum").param("root", tree.toString());
    }

    private LocalJob.Result checkTree(String list) {
        return checksum()
                .param("check", "true")
                .file("SUMS", list.getBytes(ISO_8859_1))
                .input(tree)
                .run();
    }

    @ParameterizedTest
    @ValueSource(strings = {"md5", "sha1", "sha256", "sha512"})
    void writesWhatTheGnuToolDoes(String algorithm) throws Exception {
        GnuTool.assumeInstalled(algorithm + "sum");
        writeAwkwardFiles();

        byte[] list = checksum()
                .param("algorithm", algorithm)
                .input(tree)
                .splitSize(200_000)
                .reducers(3)
                .run()
                .bytes();

        assertThat(new String(list, ISO_8859_1)).hasLineCount(15).isEqualTo(gnuOverTree(algorithm + "sum"));
        Path saved = Files.write(directory.resolve("SUMS"), list);
        assertThat(GnuTool.run(tree, "C", List.of(algorithm + "sum", "--strict", "-c", saved.toString()))
                        .status())
                .isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"md5sum", "md5sum --binary", "md5sum --tag", "sha256sum --tag", "sha512sum"})
    void checksWhatTheGnuToolWroteAndReportsAsItDoes(String command) throws Exception {
        String tool = command.replaceAll(" .*", "");
        GnuTool.assumeInstalled(tool);
        writeAwkwardFiles();
        String list = gnuOverTree(command);
        Path saved = Files.write(directory.resolve("SUMS"), list.getBytes(ISO_8859_1));
        writeA("a/b");
        Files.delete(tree.resolve("empty"));

        LocalJob.Result result = checkTree(list);

        assertThat(new String(result.bytes(), ISO_8859_1))
                .isEqualTo(GnuTool.run(tree, "C", List.of(tool, "-c", saved.toString()))
                        .output());
        assertThat(result.counter("checksum.matched")).isEqualTo(13);
        assertThat(result.counter("checksum.differences")).isEqualTo(2);
    }

    @Test
    void filesThatEndAroundAWholeNumberOfBuffers() throws Exception {
        GnuTool.assumeInstalled("md5sum");
        Random random = new Random(2);
        for (int extra = -7; extra < 3; extra++) {
            byte[] content = new byte[(1 << 20) + extra];
            random.nextBytes(content);
            write("file" + extra, content);
        }

        LocalJob job = checksum().input(tree).splitSize(1 << 30).maxBadRecords(1);

        assertThat(job.run().text()).hasLineCount(10).isEqualTo(gnuOverTree("md5sum"));
    }

    @Test
    void withoutARootFilesAreNamedAsGivenAndSortedAcrossArguments() {
        assertThat(LocalJob.of("checksum").file("z", "a").file("b", "a").run().lines())
                .containsExactly(MD5_OF_A + "  b", MD5_OF_A + "  z");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void aListAsEditorsSaveItIsCheckedInItsOwnOrder(String encoding) throws IOException {
        Path z = Files.writeString(tree.resolve("zé"), "a");
        Path b = Files.writeString(tree.resolve("b"), "a");
        String list = "\uFEFF# made by hand\r\n\r\n" + MD5_OF_A.toUpperCase(Locale.ROOT) + " *" + z + "\r\n" + "SHA1 ("
                + b + ") = " + SHA1_OF_A + "\r\n" + MD5_OF_A + "  " + tree + "\r\n" + MD5_OF_A + " " + z;

        LocalJob.Result result = LocalJob.of("checksum")
                .param("check", "true")
                .file("SUMS", list.getBytes(Charset.forName(encoding)))
                .run();

        assertThat(result.lines()).containsExactly(z + ": OK", b + ": OK", tree + ": FAILED open or read", z + ": OK");
    }

    @Test
    void aRootIsCheckedBothWaysAndNothingOutsideItIsRead() throws IOException {
        writeA("listed", "sub/deep", "new", ".new");
        Path outside = Files.writeString(directory.resolve("outside"), "a");
        Files.createSymbolicLink(tree.resolve("link"), outside);
        StringBuilder list = new StringBuilder();
        for (String name : List.of("./listed", "sub//deep", "../outside", outside.toString(), "link", "gone")) {
            list.append(MD5_OF_A + "  " + name + "\n");
        }
        Path saved = Files.writeString(tree.resolve("SUMS"), list);

        LocalJob.Result result =
                checksum().param("check", "true").input(saved).input(tree).run();

        assertThat(result.lines())
                .containsExactly(
                        "./listed: OK",
                        "sub//deep: OK",
                        "../outside: FAILED open or read",
                        outside + ": FAILED open or read",
                        "link: FAILED open or read",
                        "gone: FAILED open or read",
                        ".new: FAILED not in the list",
                        "new: FAILED not in the list");
        assertThat(result.counter("checksum.differences")).isEqualTo(6);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "words",
                MD5_OF_A,
                MD5_OF_A + " ",
                MD5_OF_A + "0  a",
                "g" + "cc175b9c0f1b6a831c399e269772661  a",
                "\\" + MD5_OF_A + "  a\\x",
                MD5_OF_A + "  a\0",
                "SHA1 (a) = " + MD5_OF_A,
                "MD5 )a( = " + MD5_OF_A
            })
    void aDamagedLineIsADifferenceAndTheRestIsStillChecked(String line) throws IOException {
        writeA("a");

        LocalJob.Result result = checkTree(line + "\n" + MD5_OF_A + "  a\n");

        assertThat(result.lines()).containsExactly("SUMS, line 1: FAILED damaged line", "a: OK");
        assertThat(result.counter("checksum.differences")).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 101})
    void aFileThatIsNoListFailsTheJob(int lines) {
        assertThat(checkTree("prose\n".repeat(lines)).failure().message()).contains("SUMS is not a list");
    }

    @Test
    void anUnreadableFileStopsTheJobUnlessItMayBeSkipped() throws IOException {
        LocalJob.Result stopped = losingAFileAfterThePlan().run();
        LocalJob.Result skipped = losingAFileAfterThePlan().maxBadRecords(1).run();

        assertThat(stopped.failure().message()).contains("lost: cannot be read: it does not exist");
        assertThat(skipped.lines()).containsExactly(MD5_OF_A + "  kept");
        assertThat(skipped.counter("fanfold.bad_records")).isEqualTo(1);
    }

    /** Permissions would not do, since they do not stop root. */
    private LocalJob losingAFileAfterThePlan() throws IOException {
        writeA("kept", "lost");
        Job job = plan -> {
            plan.onSetUp(() -> Files.deleteIfExists(tree.resolve("lost")));
            new Checksum().define(plan);
        };
        return LocalJob.of(job).param("root", tree.toString()).input(tree);
    }

    @Test
    void anInputOutsideTheRootAndAnUnknownAlgorithmAreWrongUsage() {
        assertThat(checksum().text("a").run().failure().kind()).isEqualTo(FailureKind.USAGE);
        assertThat(checksum()
                        .param("algorithm", "crc")
                        .input(tree)
                        .run()
                        .failure()
                        .message())
                .contains("one of md5, sha1, sha256 or sha512");
    }
}
