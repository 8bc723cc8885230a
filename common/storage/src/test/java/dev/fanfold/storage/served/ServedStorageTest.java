package dev.fanfold.storage.served;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanfold.storage.Locations;
import dev.fanfold.storage.ObjectReader;
import dev.fanfold.storage.ObjectWriter;
import dev.fanfold.storage.Storage;
import dev.fanfold.storage.StorageContract;
import dev.fanfold.storage.Storages;
import dev.fanfold.storage.Traffic;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServedStorageTest extends StorageContract {
    @AutoClose
    private final TestCoordinator coordinator = new TestCoordinator();

    @TempDir
    Path directory;

    ServedStorageTest() throws IOException {}

    @BeforeEach
    void grantTheDirectory() {
        coordinator.grants.add(new Grant().tree(directory.toUri(), Right.WRITE));
    }

    @Override
    protected Storage storage() {
        return coordinator.client;
    }

    @Override
    protected URI root() {
        return Locations.child(directory.toUri(), "root/");
    }

    @Test
    void eachWriteAndSmallReadIsOneRequestAndAllShareAConnection() throws IOException {
        put("small", "content");
        try (ObjectReader reader = storage().open(at("small"))) {
            assertThat(reader.read(0, 7).readAllBytes()).asString().isEqualTo("content");
            assertThat(reader.identity()).isNotEmpty();
        }
        assertThat(coordinator.requests).hasValue(2);

        storage().writeAll(at("large"), randomBytes(1 << 20), false);
        assertThat(storage().readAll(at("large"))).hasSize(1 << 20);

        assertThat(coordinator.requests).hasValue(5);
        assertThat(coordinator.connections).hasSize(1);
        assertThat(coordinator.traffic.bytesIn()).isBetween(1L << 20, (1L << 20) + 4096);
        assertThat(coordinator.traffic.bytesOut()).isBetween(1L << 20, (1L << 20) + 4096);
        assertThat(coordinator.traffic.busyNanos()).isPositive();
    }

    @Test
    void aChangeDuringALongReadShowsInTheIdentity() throws IOException {
        storage().writeAll(at("large"), randomBytes(100_000), false);
        try (ObjectReader reader = storage().open(at("large"))) {
            String before = reader.identity();
            storage().writeAll(at("large"), randomBytes(100_001), false);
            reader.read(0, 100_000).readAllBytes();

            assertThat(reader.identity()).isNotEqualTo(before);
        }
    }

    @Test
    void aBrokenDownloadGoesOnWhereItWas() throws IOException {
        byte[] content = randomBytes(1 << 20);
        storage().writeAll(at("large"), content, false);
        coordinator.longestAnswer = 300_000;

        assertThat(Arrays.mismatch(storage().readAll(at("large")), content)).isEqualTo(-1);
        assertThat(storage().outages()).isZero();
    }

    @Test
    void aDroppedLinkIsAnOutageThatLeavesNothingAndBlamesNoFile() throws Exception {
        try (ObjectWriter writer = storage().create(at("object"), false)) {
            writer.write(randomBytes(LARGE_BYTES));
            coordinator.stop();
            assertThatThrownBy(writer::commit).isExactlyInstanceOf(IOException.class);
        }

        assertThatThrownBy(() -> storage().stat(at("missing")))
                .isExactlyInstanceOf(IOException.class)
                .hasMessageContaining("does not serve its storage");
        assertThat(storage().outages()).isEqualTo(2);
        assertThat(Storages.standard().listTree(root())).isEmpty();
    }

    @Test
    void theCauseOfAFailedUploadReachesAWriterThatWasStillSending() throws IOException {
        put("file", "");

        assertThatThrownBy(() -> storage().writeAll(at("file/below"), randomBytes(LARGE_BYTES), false))
                .hasMessageContaining("is not a directory");
        assertThat(storage().outages()).isZero();
    }

    @Test
    void aSilentCoordinatorTimesOutAndAnInterruptIsNoOutage() throws Exception {
        try (ServerSocket silent = new ServerSocket(0, 8, InetAddress.getLoopbackAddress())) {
            CoordinatorAddress address = TestCoordinator.address(silent.getLocalPort());
            Storage patient = new ServedStorage(address, new Traffic());
            FutureTask<?> waiting = new FutureTask<>(() -> patient.stat(root()));
            Thread thread = new Thread(waiting);
            thread.start();
            try (var accepted = silent.accept()) {
                assertThat(accepted.getInputStream().read()).isEqualTo('P');
                thread.interrupt();
                assertThatThrownBy(waiting::get).hasCauseInstanceOf(InterruptedIOException.class);
            }
            assertThat(patient.outages()).isZero();

            Storage hasty = new ServedStorage(address, new Traffic(), Duration.ofMillis(40));
            assertThatThrownBy(() -> hasty.stat(root())).hasMessageContaining("silent");
            assertThatThrownBy(() -> hasty.writeAll(root(), new byte[LARGE_BYTES], false))
                    .hasMessageContaining("silent");
        }
    }

    @Test
    void linksCopiesAndSumsMoveNoContent() throws IOException {
        Path source = Files.write(directory.resolve("source"), randomBytes(100_000));

        assertThat(storage().link(source.toUri(), at("link"), true)).isTrue();
        storage().copy(source.toUri(), at("copy"), false, () -> {});

        assertThat(Files.isSameFile(source, Locations.toPath(at("link")))).isTrue();
        assertThat(storage().crc32c(at("copy"), () -> {}))
                .isEqualTo(Storages.standard().crc32c(source.toUri(), () -> {}));
        assertThat(coordinator.traffic.bytesIn() + coordinator.traffic.bytesOut())
                .isLessThan(4096);
    }
}
