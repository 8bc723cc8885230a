package dev.fanfold.storage.listing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanfold.protocol.InputSpec;
import dev.fanfold.protocol.JobSpec;
import dev.fanfold.protocol.OutputSpec;
import dev.fanfold.protocol.Parallelism;
import dev.fanfold.protocol.Policy;
import dev.fanfold.protocol.ReadOptions;
import dev.fanfold.protocol.RefusedException;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.Storage;
import dev.fanfold.storage.Storages;
import dev.fanfold.storage.archive.Archive;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InputListerTest {
    private final Storage storage = Storages.standard();

    @TempDir
    Path home;

    private boolean hidden;
    private boolean followLinks;
    private boolean hadoopNames;
    private String output;
    private List<URI> excluded = List.of();
    private InputLister lister;

    private void create(String... paths) throws IOException {
        for (String path : paths) {
            storage.writeAll(Locations.resolve(home.toUri(), path), new byte[path.length()], false);
        }
    }

    private void link(String path, String target) throws IOException {
        Files.createSymbolicLink(home.resolve(path), Path.of(target));
    }

    private void fifo(String path) throws Exception {
        assertThat(new ProcessBuilder("mkfifo", home.resolve(path).toString())
                        .start()
                        .waitFor())
                .isZero();
    }

    private List<ListedFile> files(InputSpec input) throws IOException {
        OutputSpec outputSpec = output == null
                ? null
                : new OutputSpec(Locations.resolve(home.toUri(), output), true, false, OutputSpec.Compression.NONE);
        ReadOptions read = new ReadOptions(hidden, followLinks, "UTF-8", 0, 1);
        JobSpec spec = new JobSpec(
                "job",
                null,
                Map.of(),
                home.toUri(),
                List.of(input),
                List.of(),
                List.of(),
                read,
                outputSpec,
                Parallelism.DEFAULT,
                Policy.DEFAULT);
        lister = new InputLister(storage, spec, new InputLister.Options(false, hadoopNames, excluded));
        List<ListedFile> files = new ArrayList<>();
        lister.list(input, files::add);
        for (ListedFile file : files) {
            assertThat(storage.stat(file.location()).orElseThrow().identity()).isEqualTo(file.identity());
        }
        return files;
    }

    private List<String> names(String argument) throws IOException {
        return files(InputSpec.of(argument)).stream()
                .map(file -> Locations.display(file.name()))
                .toList();
    }

    @Test
    void filesComeInTheByteOrderOfTheirWholePaths() throws IOException {
        create("d/é", "d/a0", "d/a/z", "d/a.txt", "d/B", "d/a b");

        assertThat(names("d")).containsExactly("d/B", "d/a b", "d/a.txt", "d/a/z", "d/a0", "d/é");
    }

    @ParameterizedTest
    @CsvSource({"d,d/f", "d/,d/f", "./d,d/f", ".//./d/f,d/f", ".,d/f", "./,d/f", "d/../d,d/../d/f", "./*/f,d/f"})
    void aFileIsNamedAsTheArgumentPlusItsPathBelow(String argument, String name) throws IOException {
        create("d/f");

        assertThat(names(argument)).containsExactly(name);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"a,b.txt", "09:30.log", "x[1].txt", "50%.txt", "%41", "_a.txt", "é.txt", "a\nb", "*", "a\\b"})
    void anyNameIsReadNamedOrFound(String name) throws IOException {
        create("d/" + name, "d/x1.txt");

        assertThat(names("d/" + name)).containsExactly("d/" + name);
        assertThat(names("d")).containsExactlyInAnyOrder("d/" + name, "d/x1.txt");
        assertThat(names(home + "/d/" + name)).containsExactly(home + "/d/" + name);
    }

    @Test
    @DisabledOnOs(value = OS.MAC, disabledReason = "APFS refuses such names")
    void aNameThatIsNotUtf8KeepsItsBytes() throws IOException {
        byte[] name = "café/thé".getBytes(ISO_8859_1);
        storage.writeAll(Locations.resolve(home.toUri(), name), new byte[0], false);

        assertThat(files(InputSpec.of("caf*")))
                .extracting(ListedFile::nameBytes)
                .containsExactly(name);
    }

    @Test
    void aLabelledInputIsReadFromItsLocation() throws IOException {
        create("spool");
        URI spool = home.resolve("spool").toUri();

        assertThat(files(new InputSpec(InputSpec.MAIN, "-", spool)))
                .singleElement()
                .returns("-", ListedFile::name)
                .returns(spool, ListedFile::location)
                .returns(5L, ListedFile::size);
    }

    @Test
    void hiddenNamesArePassedOverAndCountedUnlessNamedOrAskedFor() throws IOException {
        create("d/.git/a", "d/.git/b", "d/.env", "d/_temporary/c", "d/_config");

        assertThat(names("d")).containsExactly("d/_config");
        assertThat(lister.passedOver()).isEqualTo(3);
        assertThat(lister.notes())
                .containsExactly(
                        "Passed over 3 hidden names: d/.env, d/.git, d/_temporary. Add --hidden to read them.");
        assertThat(names("d/.git")).containsExactly("d/.git/a", "d/.git/b");
        hadoopNames = true;
        assertThat(names("d")).isEmpty();
        hidden = true;
        assertThat(names("d")).hasSize(5);
    }

    @ParameterizedTest
    @CsvSource({
        "_SUCCESS,false",
        "_metadata,false",
        "_common_metadata,false",
        "a=1/_committed_123,false",
        "a=1/_started_123,false",
        ".part-0.parquet.crc,false",
        "_temporary/0/part-0,false",
        "_spark_metadata/0,false",
        "_temporary,true",
        "_metadata/a,true",
        "_id=1/part-0,true"
    })
    void theMarkersOfAResultArePassedOverInDirectoriesAndArchivesAlike(String path, boolean read) throws IOException {
        create("d/" + path);

        assertThat(names("d")).hasSize(read ? 1 : 0);
        assertThat(new Archive.Member("../d/" + path, true, 0).isInput(false)).isEqualTo(read);
    }

    @Test
    void emptyPartsArePassedOverOnlyBesideTheFilesThatAJobWrote() throws IOException {
        create("d/a.gz", "d/mr-out-1", "d/mr-out-0");
        Files.writeString(home.resolve("d/mr-out-0"), "");
        assertThat(names("d")).containsExactly("d/a.gz", "d/mr-out-0", "d/mr-out-1");

        create("d/.fanfold-files");
        assertThat(names("d")).containsExactly("d/a.gz", "d/mr-out-1");
    }

    @Test
    void linksAreFollowedWhereNamedAndInsideDirectoriesOnRequest() throws Exception {
        create("d/sub.txt", "elsewhere/f");
        link("d/sub", "../elsewhere");
        link("d/loop", ".");
        link("d/self", "self");
        link("d/broken", "nowhere");
        fifo("d/pipe");

        assertThat(names("d/sub")).containsExactly("d/sub/f");
        assertThat(names("d/sub/../elsewhere")).containsExactly("d/sub/../elsewhere/f");
        assertThat(names("d/su?")).containsExactly("d/sub/f");
        assertThat(names("d/**/*.txt")).containsExactly("d/sub.txt");
        assertThat(names("d")).containsExactly("d/sub.txt");
        assertThat(lister.passedOver()).isEqualTo(5);
        followLinks = true;
        assertThat(names("d")).containsExactly("d/sub.txt", "d/sub/f");
        assertThat(lister.notes())
                .containsExactly(
                        "Passed over 3 broken or looping links: d/broken, d/loop, d/self.",
                        "Passed over 1 pipe, socket or device: d/pipe.");
    }

    @Test
    void directoriesThatAreListedAheadKeepTheirPlaces() throws IOException {
        List<String> expected = new ArrayList<>();
        for (int outer = 10; outer < 40; outer++) {
            create("in/" + outer + "/.hidden/file");
            for (int inner = 10; inner < 10 + outer % 12; inner++) {
                expected.add("in/" + outer + "/" + inner + (inner % 3 == 0 ? "" : "/file"));
            }
        }
        create(expected.toArray(new String[0]));

        assertThat(names("in")).isEqualTo(expected);
    }

    @Test
    void aNamedPipeIsRefusedAndNotWaitedFor() throws Exception {
        fifo("pipe");

        assertThatThrownBy(() -> names("pipe"))
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining("is a pipe");
        assertThat(names("/dev/null")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    *.log            | a.log b.log
                    ?.*              | a.log b.log c.txt
                    [ac].*           | a.log c.txt
                    [!a-b].*         | c.txt
                    *.{txt,gz}       | c.txt
                    {c.txt,x/{y/,}*.log} | c.txt x/d.log x/y/e.log
                    */*.log          | x/d.log
                    **/*.log         | a.log b.log x/d.log x/y/e.log
                    x/**             | x/d.log x/y/e.log
                    **/**/e*         | x/y/e.log
                    */               | x/d.log x/y/e.log
                    .*.log           | .h.log
                    *l*g             | a.log b.log
                    \\a.log          | a.log
                    """)
    void globsMatchAsAShellsDo(String glob, String expected) throws IOException {
        create("a.log", "b.log", "c.txt", ".h.log", "x/d.log", "x/y/e.log", "x/.z/f.log");

        assertThat(names(glob)).containsExactly(expected.split(" "));
    }

    @Test
    void aGlobCountsOnlyTheHiddenNamesThatItWouldMatch() throws IOException {
        create("a.log", ".b.log", ".c.txt");

        assertThat(names("*.log")).containsExactly("a.log");
        assertThat(lister.passedOver()).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"missing", "d/f/below", "d/*.gz", "missing/*", "*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*b", "[z-a]"})
    void whatNamesNothingIsRefusedByName(String argument) throws IOException {
        create("d/f", "a".repeat(200));

        assertThatThrownBy(() -> names(argument))
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining(argument);
    }

    @Test
    void anEmptyDirectoryIsNoError() throws IOException {
        Files.createDirectory(home.resolve("empty"));

        assertThat(names("empty")).isEmpty();
    }

    @Test
    void theOutputItsStagingAndScratchAreNotInput() throws IOException {
        create("d/f", "d/out/mr-out-0", "d/.fanfold-staging-1/attempts/part", "d/scratch/spill");
        link("alias", "d");
        output = "alias/out/";
        excluded = List.of(home.resolve("d/scratch").toUri());
        hidden = true;

        assertThat(names("d")).containsExactly("d/f");
        assertThat(lister.passedOver()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"d/*", "d/**", "**/f"})
    void aGlobDoesNotMatchScratch(String glob) throws IOException {
        create("d/f", "d/scratch/f");
        excluded = List.of(home.resolve("d/scratch").toUri());

        assertThat(names(glob)).containsExactly("d/f");
    }

    @Test
    void aDotInAGlobIsTheDirectoryItself() throws IOException {
        create("a.log", "old/b.log");

        assertThat(names("{.,old}/*.log")).containsExactly("a.log", "old/b.log");
        assertThat(names("*/.")).containsExactly("old/b.log");
    }

    @ParameterizedTest
    @ValueSource(strings = {"d/{../e,f}", "{/e,d}/*", "d/{.,f}", "d/{,f}"})
    void anAlternativeThatNoWalkReachesIsNotDropped(String glob) throws IOException {
        create("d/f", "e");

        assertThatThrownBy(() -> names(glob))
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining(glob)
                .hasMessageContaining("as an input of its own");
    }

    @ParameterizedTest
    @ValueSource(strings = {"out", "out/mr-out-0", "out/*", "*/mr-out-0", "alias", "d/../out", "d"})
    void anOutputThatContainsAnInputIsRefused(String argument) throws IOException {
        create("out/mr-out-0", "d/f");
        link("alias", "out/mr-out-0");
        link("d/link", "../out/mr-out-0");
        output = "out/";
        followLinks = true;

        assertThatThrownBy(() -> names(argument))
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining("contains the input");
    }
}
