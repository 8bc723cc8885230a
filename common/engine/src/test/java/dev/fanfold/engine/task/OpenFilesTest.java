package dev.fanfold.engine.task;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OpenFilesTest {
    @ParameterizedTest
    @CsvSource({"120, 1", "256, 5", "1024, 29"})
    void tasksWaitOnceTheLimitIsTakenAndStartWhenOneEnds(int limit, int atOnce) throws InterruptedException {
        OpenFiles files = new OpenFiles(0, () -> limit);
        List<OpenFiles.Share> running = admitAll(files);

        assertThat(running).hasSize(atOnce).hasSize(files.tasksAtOnce());
        files.newShare().admit(running.get(0)::release);
        assertThat(admitAll(files)).isEmpty();
    }

    @Test
    void mergesShareWhatIsLeftAndGiveItBack() throws InterruptedException {
        OpenFiles files = new OpenFiles(0, () -> 304);
        List<OpenFiles.Share> running = admitAll(files);

        assertThat(running.stream().map(share -> share.mergeWidth(256))).containsExactly(20, 12, 8, 6, 5, 4);
        running.forEach(OpenFiles.Share::release);
        assertThat(files.newShare().mergeWidth(256)).isEqualTo(56);
    }

    @Test
    void aLimitTooLowForOneTaskIsRefused() {
        assertThatThrownBy(() -> new OpenFiles(0, () -> 119).newShare().admit(OpenFilesTest::refuseToWait))
                .hasMessageContainingAll("may open 119 files", "needs 120", "ulimit -n");
    }

    @Test
    void theLimitIsAskedForOnlyWhenTheAssumedOneIsInTheWay() throws InterruptedException {
        AtomicInteger asked = new AtomicInteger();
        OpenFiles.Share share = new OpenFiles(256, () -> 10_000 * asked.incrementAndGet()).newShare();

        share.admit(OpenFilesTest::refuseToWait);
        assertThat(share.mergeWidth(16)).isEqualTo(16);
        assertThat(asked).hasValue(0);
        assertThat(share.mergeWidth(256)).isEqualTo(256);
        assertThat(asked).hasValue(1);
    }

    @Test
    void thisProcessHasTheLimitThatTheJvmReports() {
        long limit =
                ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getMaxFileDescriptorCount();

        assertThat(OpenFiles.OF_THIS_PROCESS.tasksAtOnce())
                .isEqualTo(new OpenFiles(0, () -> (int) limit).tasksAtOnce());
    }

    private static List<OpenFiles.Share> admitAll(OpenFiles files) throws InterruptedException {
        List<OpenFiles.Share> admitted = new ArrayList<>();
        try {
            while (true) {
                OpenFiles.Share share = files.newShare();
                share.admit(OpenFilesTest::refuseToWait);
                admitted.add(share);
            }
        } catch (CancellationException full) {
            return admitted;
        }
    }

    private static void refuseToWait() {
        throw new CancellationException();
    }
}
