package dev.fanfold.storage.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanfold.protocol.OutputSpec;
import dev.fanfold.protocol.OutputSpec.Compression;
import dev.fanfold.protocol.RefusedException;
import dev.fanfold.protocol.TaskOutput;
import dev.fanfold.storage.Entry;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.Storage;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a commit must do on every storage. */
abstract class OutputContract {
    static final Map<String, String> EARLIER = Map.of("out/_SUCCESS", "", "out/mr-out-0", "earlier\n");

    @TempDir
    Path local;

    abstract Storage storage();

    /** Returns an empty directory of this test's own. */
    abstract URI root();

    /** One job with the output {@code out}. */
    final class Run {
        final String id = UUID.randomUUID().toString();
        final List<TaskOutput> winners = new ArrayList<>();
        final OutputSpec spec;

        Run(boolean overwrite, boolean allowEmpty, String... parts) throws IOException {
            spec = new OutputSpec(at("out/"), overwrite, allowEmpty, Compression.NONE);
            for (String part : parts) {
                winners.add(attempt(part));
            }
        }

        OutputDirectory output() {
            return OutputDirectory.of(storage(), spec, id);
        }

        TaskOutput attempt(String part, String... extraFiles) throws IOException {
            URI prefix = Locations.child(output().staging(), UUID.randomUUID() + "/");
            byte[] bytes = part.getBytes(UTF_8);
            storage().writeAll(Locations.child(prefix, "part"), bytes, false);
            Path written = Files.createTempDirectory(local, "files");
            for (String file : extraFiles) {
                Files.createDirectories(written.resolve(file).getParent());
                Files.writeString(written.resolve(file), file);
            }
            TaskFiles.Stored added = TaskFiles.store(
                    storage(), written, Locations.child(prefix, "files/"), at("logs/" + UUID.randomUUID()));
            CRC32C crc = new CRC32C();
            crc.update(bytes);
            URI files = extraFiles.length == 0 ? null : Locations.child(prefix, "files/");
            long lines = part.lines().count();
            return new TaskOutput(
                    Locations.child(prefix, "part"),
                    bytes.length,
                    crc.getValue(),
                    lines,
                    files,
                    added == null ? null : added.checksum(),
                    null,
                    Map.of(),
                    List.of(),
                    null);
        }

        Run withExtras(String... files) throws IOException {
            winners.add(attempt("", files));
            return this;
        }

        /** Adds a winner whose parts each hold their own name, and no record if that has "header" in it. */
        Run withParts(String... names) throws IOException {
            String attempt = UUID.randomUUID().toString();
            URI location = Locations.child(output().staging(), attempt);
            storage().writeAll(location, new byte[0], false);
            List<StagedPart> parts = new ArrayList<>();
            for (String name : names) {
                byte[] bytes = name.getBytes(UTF_8);
                URI source = PartLists.source(location, parts.size());
                storage().writeAll(source, bytes, false);
                CRC32C crc = new CRC32C();
                crc.update(bytes);
                parts.add(new StagedPart(
                        Locations.encode(bytes),
                        source,
                        bytes.length,
                        name.contains("header") ? 0 : 1,
                        crc.getValue()));
            }
            winners.add(new TaskOutput(
                    location,
                    parts.isEmpty() ? 0 : parts.get(0).bytes(),
                    parts.isEmpty() ? 0 : parts.get(0).checksum(),
                    parts.stream().mapToLong(StagedPart::records).sum(),
                    null,
                    null,
                    PartLists.report(storage(), parts, 0, at("logs/" + attempt)),
                    Map.of(),
                    List.of(),
                    null));
            return this;
        }

        void commit() throws IOException {
            output().commit(winners, false);
        }
    }

    final URI at(String path) {
        return Locations.resolve(root(), path);
    }

    final Run overwriting(String... parts) throws IOException {
        return new Run(true, false, parts);
    }

    /** Returns every file below the root, staging places included. */
    final Map<String, String> everything() throws IOException {
        Map<String, String> files = new TreeMap<>();
        for (Entry entry : storage().listTree(root())) {
            if (entry.kind() == Entry.Kind.FILE && !entry.name().startsWith("logs/")) {
                byte[] content = storage().readAll(Locations.child(root(), entry.name()));
                files.put(Locations.display(entry.name()), new String(content, UTF_8));
            }
        }
        return files;
    }

    @Test
    void onlyTheWinnersBecomeTheOutput() throws IOException {
        Run run = new Run(false, false, "a\n", "");
        run.attempt("loser\n", "loser.txt");
        run.output().check();

        run.commit();

        assertThat(everything()).isEqualTo(Map.of("out/_SUCCESS", "", "out/mr-out-0", "a\n", "out/mr-out-1", ""));
    }

    @ParameterizedTest
    @CsvSource({
        "0,1,false,NONE,mr-out-0",
        "9,10,false,NONE,mr-out-9",
        "3,11,false,GZIP,mr-out-03.gz",
        "3,11,true,ZSTD,part-00003.zst",
        "3,100001,true,NONE,part-000003"
    })
    void partsAreNamedToOneWidth(int index, int parts, boolean hadoop, Compression compression, String name) {
        assertThat(OutputNames.part(index, parts, hadoop, compression)).isEqualTo(name);
        assertThat(OutputNames.isPart(name)).isTrue();
    }

    @Test
    void piecesAreNamedInOrderHoweverManyThereAre() {
        assertThat(List.of(
                        OutputNames.piece(7, 10_000), OutputNames.piece(7, 10_001), OutputNames.piece(10_000, 10_001)))
                .containsExactly("-0007", "-00007", "-10000");
    }

    @Test
    void partsInFoldersAreListedAndAllPartsAreReplaced() throws IOException {
        overwriting()
                .withParts("a=50%2F é/b/mr-out-0.csv", "mr-out-0-0000.csv.gz", "mr-out-0-0001.csv.gz")
                .withParts()
                .withParts("mr-out-2.xml")
                .commit();

        assertThat(everything())
                .hasSize(6)
                .containsEntry("out/a=50%2F é/b/mr-out-0.csv", "a=50%2F é/b/mr-out-0.csv")
                .containsEntry("out/mr-out-0-0001.csv.gz", "mr-out-0-0001.csv.gz")
                .containsEntry(
                        "out/.fanfold-files", "fanfold-files 1\na%3D50%252F%20%C3%A9/b/mr-out-0.csv\nmr-out-2.xml\n");

        overwriting("earlier\n").commit();
        assertThat(everything()).isEqualTo(EARLIER);
    }

    @Test
    void headersAloneAreAnEmptyResultAndSoIsNoFileAtAll() throws IOException {
        overwriting("earlier\n").commit();
        for (Run run : List.of(
                overwriting().withParts("header/mr-out-0.csv", "headers/mr-out-0.csv"),
                overwriting().withParts().withParts())) {
            assertThatThrownBy(run::commit).hasMessageContaining("--allow-empty");
            run.output().abort();
        }
        assertThat(everything()).isEqualTo(EARLIER);

        new Run(true, true).withParts().withParts().commit();
        assertThat(everything()).isEqualTo(Map.of("out/_SUCCESS", "", "out/.fanfold-empty", ""));

        overwriting("earlier\n").commit();
        assertThat(everything()).isEqualTo(EARLIER);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLostPartInAFolderOrALostListIsNamedBeforeAnythingChanges(boolean list) throws IOException {
        overwriting("earlier\n").commit();
        Run run = overwriting().withParts().withParts("a/mr-out-1", "b/mr-out-1");
        TaskOutput winner = run.winners.get(1);
        assertThat(PartLists.areStaged(storage(), winner)).isTrue();

        storage().delete(list ? winner.parts().list() : PartLists.source(winner.location(), 1));

        assertThat(PartLists.areStaged(storage(), winner)).isFalse();
        assertThatThrownBy(run::commit)
                .isInstanceOfSatisfying(
                        MissingPartException.class,
                        lost -> assertThat(lost.task()).isEqualTo(1));
        run.output().abort();
        assertThat(everything()).isEqualTo(EARLIER);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a/mr-out-0.csv b/c/mr-out-0.csv"})
    void aCommitOfFoldersOrOfNothingIsFinishedAfterACrashAtAnyStep(String names) throws IOException {
        String[] parts = names.isEmpty() ? new String[0] : names.split(" ", -1);
        new Run(false, false).withParts(parts).commit();
        Map<String, String> expected = everything();
        boolean crashed = true;
        for (int steps = 0; crashed; steps++) {
            storage().delete(at("out/"));
            Run run = new Run(false, false).withParts(parts);
            CrashingStorage crashing = new CrashingStorage(storage(), steps);
            try {
                OutputDirectory.of(crashing, run.spec, run.id).commit(run.winners, false);
            } catch (IOException e) {
                assertThat(e).hasMessage("crashed");
            }
            crashed = crashing.crashed();

            run.commit();

            assertThat(everything()).as("after %d steps", steps).isEqualTo(expected);
        }
    }

    @Test
    void anOutputThatIsNotEmptyIsRefusedEvenIfItFilledDuringTheJob() throws IOException {
        Run late = new Run(false, false, "late\n");
        late.output().check();
        overwriting("earlier\n").commit();

        assertThatThrownBy(() -> late.output().check()).isInstanceOf(RefusedException.class);
        assertThatThrownBy(late::commit).isInstanceOf(RefusedException.class).hasMessageContaining("--overwrite");

        late.output().abort();
        assertThat(everything()).isEqualTo(EARLIER);
    }

    @Test
    void overwritingLeavesOnlyTheNewParts() throws IOException {
        overwriting(Collections.nCopies(11, "old\n").toArray(String[]::new))
                .withExtras("old é.txt", "deep/old.txt")
                .commit();

        overwriting("earlier\n").commit();

        assertThat(everything()).isEqualTo(EARLIER);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"notes.txt", "mr-out-0.bak", "part-1", "part-00000.csv", "photos/mr-out-0", "deep/mine.txt"})
    void overwritingSparesADirectoryWithAUsersFile(String file) throws IOException {
        overwriting("earlier\n").withExtras("deep/job.txt").commit();
        storage().writeAll(at("out/" + file), new byte[0], false);
        Map<String, String> before = everything();
        Run run = overwriting("new\n");

        assertThatThrownBy(() -> run.output().check()).hasMessageContaining("holds " + file);
        assertThatThrownBy(run::commit).isInstanceOf(RefusedException.class);

        run.output().abort();
        assertThat(everything()).isEqualTo(before);
    }

    @Test
    void anEmptyResultReplacesOutputOnlyWhenAllowed() throws IOException {
        overwriting("earlier\n").commit();
        Run refused = overwriting("", "");

        assertThatThrownBy(refused::commit).isInstanceOf(RefusedException.class).hasMessageContaining("--allow-empty");
        refused.output().abort();
        assertThat(everything()).isEqualTo(EARLIER);

        new Run(true, true, "").commit();
        assertThat(everything()).isEqualTo(Map.of("out/_SUCCESS", "", "out/mr-out-0", ""));
    }

    @ParameterizedTest
    @CsvSource({"same,same", "a,a/b", "a/b,a", "x,mr-out-0", "x,_SUCCESS/y"})
    void extraFilesMayNotTakeEachOthersPlace(String first, String second) throws IOException {
        overwriting("earlier\n").commit();
        Run run = overwriting().withExtras(first).withExtras(second);

        assertThatThrownBy(run::commit).isInstanceOf(RefusedException.class).hasMessageContaining(second);

        run.output().abort();
        assertThat(everything()).isEqualTo(EARLIER);
    }

    @Test
    void aLostPartIsNamedBeforeAnythingChangesAndCanBeMadeAgain() throws IOException {
        overwriting("1\n", "2\n").commit();
        Run run = overwriting("a\n", "b\n");
        storage().delete(run.winners.get(1).location());

        assertThatThrownBy(run::commit)
                .isInstanceOfSatisfying(
                        MissingPartException.class,
                        lost -> assertThat(lost.task()).isEqualTo(1));
        assertThat(everything()).containsEntry("out/mr-out-0", "1\n").containsKey("out/_SUCCESS");

        run.winners.set(1, run.attempt("b\n"));
        run.commit();
        assertThat(everything()).isEqualTo(Map.of("out/_SUCCESS", "", "out/mr-out-0", "a\n", "out/mr-out-1", "b\n"));
    }

    /** The earlier output has the same parts and names, so that only the added files' bytes tell it from the new. */
    @ParameterizedTest
    @CsvSource({"files/,", "files/deep/b,", "files/deep/b,short", "files.list,", "files.list,fanfold-task-files 1"})
    void aLostOrShortAddedFileIsNamedBeforeAnythingChangesAndCanBeMadeAgain(String damaged, String left)
            throws IOException {
        overwriting("").withExtras("a", "deep/b").commit();
        storage().writeAll(at("out/a"), "?".getBytes(UTF_8), false);
        Run run = overwriting("").withExtras("a", "deep/b");
        URI place = run.winners.get(1).location().resolve(damaged);
        storage().delete(place);
        if (left != null) {
            storage().writeAll(place, left.getBytes(UTF_8), false);
        }

        assertThat(TaskFiles.areStaged(storage(), run.winners.get(1))).isFalse();
        assertThatThrownBy(run::commit)
                .isInstanceOfSatisfying(
                        MissingPartException.class,
                        lost -> assertThat(lost.task()).isEqualTo(1));
        assertThat(everything()).containsEntry("out/a", "?").containsKey("out/_SUCCESS");

        run.winners.set(1, run.attempt("", "a", "deep/b"));
        run.commit();
        assertThat(everything()).containsEntry("out/a", "a").containsEntry("out/deep/b", "deep/b");
    }

    @Test
    void addedFilesThatRelease010ReportedAreTakenAsTheyAreUnlessAllAreGone() throws IOException {
        Run run = overwriting();
        for (String name : List.of("kept", "lost")) {
            TaskOutput listed = run.attempt("", name);
            storage().delete(listed.location().resolve("files.list"));
            run.winners.add(new TaskOutput(listed.location(), 0, 0, 0, listed.files(), Map.of(), List.of(), null));
        }
        storage().delete(run.winners.get(1).files());

        assertThatThrownBy(run::commit).isInstanceOf(MissingPartException.class);
        run.winners.set(1, run.attempt("", "lost"));
        run.commit();

        assertThat(everything()).containsKeys("out/kept", "out/lost");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theFindersFilesAreNotContent(boolean overwrite) throws IOException {
        if (overwrite) {
            overwriting("earlier\n").withExtras("deep/old").commit();
            storage().writeAll(at("out/deep/.DS_Store"), new byte[1], false);
        }
        storage().writeAll(at("out/.DS_Store"), new byte[1], false);
        storage().writeAll(at("out/._mr-out-0"), new byte[1], false);
        Run run = new Run(overwrite, false, "a\n");

        run.output().check();
        run.commit();

        assertThat(everything()).containsEntry("out/mr-out-0", "a\n").doesNotContainKey("out/deep/old");
    }

    @Test
    void aDirectoryCanReplaceAFileOfItsName() throws IOException {
        overwriting().withExtras("a").commit();

        overwriting().withExtras("a/b").commit();

        assertThat(everything()).containsKey("out/a/b").doesNotContainKey("out/a");
    }

    @Test
    void earlierOutputOfTheSameSizeIsNotMistakenForALostResult() throws IOException {
        overwriting("1\n").commit();
        Run run = overwriting("2\n");
        run.output().abort();

        assertThatThrownBy(run::commit).isInstanceOf(MissingPartException.class);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCommitThatCrashesAtAnyStepIsNeverHalfDoneAndIsFinishedByTheNext(boolean overwrite) throws IOException {
        Map<String, String> expected = Map.of(
                "out/_SUCCESS", "",
                "out/mr-out-0", "a\n",
                "out/mr-out-1", "",
                "out/deep/b", "deep/b",
                "out/.fanfold-files", "fanfold-files 1\ndeep/b\n");
        boolean crashed = true;
        for (int steps = 0; crashed; steps++) {
            storage().delete(at("out/"));
            if (overwrite) {
                overwriting("earlier\n").commit();
            }
            Run run = new Run(overwrite, false, "a\n").withExtras("deep/b");
            CrashingStorage crashing = new CrashingStorage(storage(), steps);
            try {
                OutputDirectory.of(crashing, run.spec, run.id).commit(run.winners, false);
            } catch (IOException e) {
                assertThat(e).hasMessage("crashed");
            }
            crashed = crashing.crashed();
            Map<String, String> visible = everything();
            visible.keySet().removeIf(name -> name.contains(OutputNames.STAGING_PREFIX));
            if (visible.containsKey("out/_SUCCESS")) {
                assertThat(visible).as("after %d steps", steps).isIn(EARLIER, expected);
            }

            run.commit();

            assertThat(everything()).as("after %d steps", steps).isEqualTo(expected);
        }
    }

    final void pauseAtEachLook(boolean overwrite, boolean afterTheLook) throws IOException {
        boolean paused = true;
        for (int looks = 0; paused; looks++) {
            storage().delete(at("out/"));
            if (overwrite) {
                overwriting("earlier\n").commit();
            }
            Run run = new Run(overwrite, false, "a\n");
            PausingStorage pausing = new PausingStorage(storage(), looks, afterTheLook, () -> {
                run.commit();
                run.attempt("a loser, which makes the staging place again\n");
            });
            try {
                OutputDirectory.of(pausing, run.spec, run.id).commit(run.winners, false);
            } catch (IOException | RefusedException overtaken) {
                assertThat(pausing.paused()).as("%s", overtaken).isTrue();
            }
            paused = pausing.paused();
            run.output().abort();

            assertThat(everything())
                    .as("paused at look %d", looks)
                    .isEqualTo(Map.of("out/_SUCCESS", "", "out/mr-out-0", "a\n"));
        }
    }
}
