package dev.fanfold.storage.served;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.storage.Entry;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.Storage;
import dev.fanfold.storage.Storages;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WorkerStorageTest {
    private static final String STAGED = ".fanfold-staging-job/attempts/part";

    @TempDir
    Path home;

    @TempDir
    Path otherMachine;

    @TempDir
    Path scratch;

    @BeforeEach
    void createTheSamePathsTwice() throws IOException {
        for (Path root : List.of(home, otherMachine)) {
            for (String name : List.of("input", "storage/marker", ".fanfold-staging-job/attempts/earlier")) {
                Storages.standard()
                        .writeAll(root.resolve(name).toUri(), root.toString().getBytes(UTF_8), false);
            }
        }
    }

    private URI at(String path) {
        return Locations.child(home.toUri(), path);
    }

    private WorkerStorage workerOf(TestCoordinator coordinator) {
        coordinator.grants.add(new Grant().tree(home.toUri(), Right.WRITE));
        WorkerStorage storage = new WorkerStorage(coordinator.client, scratch, true);
        storage.learn(at("storage/"), at("storage/marker"));
        return storage;
    }

    @Test
    void whatIsSharedIsUsedDirectly() throws Exception {
        try (TestCoordinator coordinator = new TestCoordinator()) {
            WorkerStorage storage = workerOf(coordinator);
            assertThat(List.of(at("input"), at("storage/job"), at(STAGED))).noneMatch(storage::isRemote);
            coordinator.requests.set(0);

            storage.writeAll(at("storage/job"), new byte[1], false);
            storage.copy(at("storage/job"), at(STAGED), false, () -> {});

            assertThat(coordinator.requests).hasValue(0);
            assertThat(storage.list(at("storage/"))).extracting(Entry::name).containsExactly("job", "marker");
        }
    }

    @Test
    void aCopyWithTheSameSizeAndTimeHasAnotherFingerprint() throws IOException {
        Path copy = Files.copy(home.resolve("input"), home.resolve("copy"), StandardCopyOption.COPY_ATTRIBUTES);

        assertThat(Fingerprint.of(Storages.standard(), copy.toUri()))
                .isNotEqualTo(Fingerprint.of(Storages.standard(), at("input")));
    }

    @Test
    void aPathThatMerelyExistsOnBothSidesIsNotShared() throws Exception {
        Storage files = Storages.standard();
        Storage elsewhere = (Storage) java.lang.reflect.Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Storage.class}, (proxy, method, arguments) -> {
                    arguments[0] =
                            URI.create(arguments[0].toString().replace(home.toString(), otherMachine.toString()));
                    return method.invoke(files, arguments);
                });
        try (TestCoordinator coordinator = new TestCoordinator(elsewhere)) {
            WorkerStorage storage = workerOf(coordinator);

            storage.writeAll(at("storage/job"), new byte[1], false);
            storage.writeAll(at(STAGED), new byte[1], false);

            assertThat(List.of("storage/job", STAGED))
                    .allMatch(name -> Files.exists(otherMachine.resolve(name)) && Files.notExists(home.resolve(name)));
            assertThat(storage.isRemote(scratch.resolve("spill").toUri())).isFalse();
        }
    }
}
