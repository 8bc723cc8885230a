package dev.fanfold.storage.served;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanfold.protocol.InputSpec;
import dev.fanfold.protocol.JobSpec;
import dev.fanfold.protocol.OutputSpec;
import dev.fanfold.protocol.Parallelism;
import dev.fanfold.protocol.Policy;
import dev.fanfold.protocol.ReadOptions;
import dev.fanfold.storage.Entry;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.Storage;
import dev.fanfold.storage.Storages;
import dev.fanfold.storage.listing.InputLister;
import dev.fanfold.storage.listing.ListedFile;
import java.io.IOException;
import java.net.URI;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GuardTest {
    @AutoClose
    private final TestCoordinator coordinator = new TestCoordinator();

    private final Storage storage = coordinator.client;

    @TempDir
    Path home;

    private boolean followLinks;
    private Policy policy = Policy.DEFAULT;

    GuardTest() throws IOException {}

    @BeforeEach
    void createFiles() throws IOException {
        for (String name : List.of(
                "in/a.txt",
                "in/b.log",
                "in/sub/c.txt",
                "in-more/d",
                "outside/e.txt",
                "out/mr-out-0",
                "in/own/token",
                "in/own/db/rows",
                "in/own/data/f",
                "in/.fanfold-staging-other/part")) {
            Storages.standard().writeAll(at(name), name.getBytes(UTF_8), false);
        }
        Files.createSymbolicLink(home.resolve("in/door"), home.resolve("outside"));
        Files.createSymbolicLink(home.resolve("in/soft"), home.resolve("in/own/token"));
        Files.createLink(home.resolve("in/hard"), home.resolve("in/own/token"));
    }

    private URI at(String encodedPath) {
        return Locations.child(home.toUri(), encodedPath);
    }

    /** Starts a job, and returns the names that its planner finds, having read each file. */
    private List<String> run(String... arguments) throws IOException {
        JobSpec spec = new JobSpec(
                "job",
                null,
                Map.of(),
                home.toUri(),
                Stream.of(arguments).map(InputSpec::of).toList(),
                List.of(),
                List.of(),
                new ReadOptions(false, followLinks, "UTF-8", 0, 1),
                new OutputSpec(at("out/"), true, false, OutputSpec.Compression.NONE),
                Parallelism.DEFAULT,
                policy);
        PrivateFiles own = new PrivateFiles(
                List.of(home.resolve("in/own/token"), home.resolve("in/own/db")), List.of(at("in/own/")));
        coordinator.grants.add(new Grant().job(spec, Storages.standard(), own).tree(at("scratch/"), Right.WRITE));
        List<ListedFile> files = new ArrayList<>();
        for (InputSpec input : spec.inputs()) {
            new InputLister(storage, spec, new InputLister.Options(false, false, List.of())).list(input, files::add);
        }
        for (ListedFile file : files) {
            assertThat(storage.readAll(file.location())).hasSize((int) file.size());
        }
        return files.stream().map(ListedFile::name).toList();
    }

    private static void assertRefused(ThrowingCallable request) {
        assertThatThrownBy(request).isInstanceOf(AccessDeniedException.class).hasMessageContaining("The coordinator");
    }

    private void assertUnreadable(String... paths) {
        for (String path : paths) {
            assertRefused(() -> storage.open(at(path)));
            assertRefused(() -> storage.crc32c(at(path), () -> {}));
            assertRefused(() -> storage.copy(at(path), at("scratch/copy"), false, () -> {}));
            assertRefused(() -> storage.link(at(path), at("scratch/link"), false));
            assertRefused(() -> storage.list(at(path)));
        }
    }

    @Test
    void noPathLeadsOutOfAnInput() throws IOException {
        assertUnreadable("in/a.txt");
        assertThat(run("in")).containsExactly("in/a.txt", "in/b.log", "in/sub/c.txt");

        assertUnreadable(
                "",
                "in-more/d",
                "outside/e.txt",
                "in/../outside/e.txt",
                "in/%2E%2e/outside/e.txt",
                "in/..",
                "in/sub%2F..%2F..%2Foutside/e.txt",
                "in/a.txt%00",
                "in/a.txt?x",
                "in/door",
                "in/door/",
                "in/door/e.txt",
                "in//door/e.txt",
                "scratch/../outside/e.txt",
                "in/.fanfold-staging-other/part",
                "out/mr-out-0");
        assertRefused(() -> storage.stat(at("in/door")));
        assertRefused(() ->
                storage.open(URI.create("file://elsewhere" + at("in/a.txt").getRawPath())));
    }

    @Test
    void theCoordinatorsOwnFilesStayClosedByAnyName() throws IOException {
        followLinks = true;
        assertThat(run("in")).containsExactly("in/a.txt", "in/b.log", "in/door/e.txt", "in/sub/c.txt");
        assertUnreadable(
                "in/own/token", "in/own/db/rows", "in/own/data/f", "in/soft", "in/hard", "in/door/../in-more/d");

        assertThat(run("in/own/data")).containsExactly("in/own/data/f");
        assertThatThrownBy(() -> run("in/own/token")).hasMessageContaining("without its own files");
    }

    @Test
    void anArgumentMayItselfBeALinkOrHoldDots() throws IOException {
        assertThat(run("in/door", "./in/../in-more", "in/d*/*.txt"))
                .containsExactly("in/door/e.txt", "in/../in-more/d", "in/door/e.txt");
        assertUnreadable("in/a.txt");
    }

    @Test
    void aGlobOpensOnlyWhatItMatches() throws IOException {
        assertThat(run("in/**/*.txt")).containsExactly("in/a.txt", "in/sub/c.txt");

        assertUnreadable("in/b.log", "in/door/e.txt");
        assertThat(storage.list(at("in/"))).extracting(Entry::name).containsExactly("a.txt", "door", "sub");
    }

    @Test
    void thePlannersRefusalsAreThoseOfALocalRun() {
        assertThatThrownBy(() -> run("missing")).hasMessageContaining("does not exist");
        assertThatThrownBy(() -> run("in/*.none")).hasMessageContaining("matches nothing");
        assertThatThrownBy(() -> run("out/mr-out-0")).hasMessageContaining("contains the input");
    }

    @Test
    void onlyScratchSpaceCanBeChanged() throws IOException {
        policy = new Policy(1, null, null, 0, Policy.Resume.SAME_FILES);
        run("in");
        assertThat(storage.link(at("out/mr-out-0"), at("scratch/part"), false)).isTrue();
        Files.createSymbolicLink(home.resolve("scratch/door"), home.resolve("outside"));

        for (String path :
                List.of("in/a.txt", "in/new", "out/mr-out-0", "scratch/", "scratch/.", "scratch/door/e.txt")) {
            assertRefused(() -> storage.writeAll(at(path), new byte[1], false));
            assertRefused(() -> storage.delete(at(path)));
            assertRefused(() -> storage.link(at("scratch/part"), at(path), false));
            assertRefused(() -> storage.copy(at("scratch/part"), at(path), false, () -> {}));
        }
        assertRefused(() -> storage.link(at("in/a.txt"), at("scratch/input"), false));
    }

    @Test
    void aGrantEndsWithItsJob() throws IOException {
        run("in");
        coordinator.grants.clear();

        // Any refusal makes the guard look at the jobs again.
        assertUnreadable("outside/e.txt", "in/a.txt");
    }
}
