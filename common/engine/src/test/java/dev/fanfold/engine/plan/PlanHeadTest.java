package dev.fanfold.engine.plan;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.fanfold.api.OrderedLongs;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.engine.shuffle.Memory;
import dev.fanfold.engine.shuffle.RunFileWriter;
import dev.fanfold.engine.shuffle.TallyCodec;
import dev.fanfold.engine.task.TaskControl;
import dev.fanfold.engine.task.TaskResources;
import dev.fanfold.storage.Storages;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlanHeadTest {
    private static final StageLayout MAPS = new StageLayout(3, 1, List.of());

    @TempDir
    Path directory;

    @AutoClose
    private TaskResources workspace;

    private URI location;

    @BeforeEach
    void open() {
        workspace = new TaskResources(Storages.standard(), new Memory(1 << 20), new TaskControl(), directory);
        location = directory.resolve("plan").toUri();
    }

    @Test
    void aReducerPaysNothingForTheRangesOfTheOthers() {
        StageLayout reducers = ranged(100_000);
        try (RunFileWriter file = new RunFileWriter(workspace, location)) {
            StoredPlan.finish(file, List.of(MAPS, reducers), 0, false, Map.of());
        }
        assertThat(new StoredPlan(workspace, location).stage(2).equals(reducers))
                .isTrue();

        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();
        int tasks = new StoredPlan(workspace, location).tasks(2);
        long allocated = threads.getCurrentThreadAllocatedBytes() - before;

        assertThat(tasks).isEqualTo(100_000);
        // One block of the file. The boundaries take over a megabyte there, and ten times that as objects.
        assertThat(allocated).isLessThan(128 << 10);
    }

    @Test
    void aHeadWhoseFirstPairHasNoShapesOpens() {
        List<StageLayout> stages = List.of(MAPS, ranged(4));
        try (RunFileWriter file = new RunFileWriter(workspace, location)) {
            file.put(OrderedLongs.append(1, new TextBuilder()).text(), new Text());
            for (StageLayout stage : stages) {
                TextBuilder boundaries = new TextBuilder();
                stage.boundaries().forEach(boundaries::appendField);
                long[] shape = {stage.tasks(), stage.firstPartition()};
                file.put(new TallyCodec(2).encode(shape, new TextBuilder()), boundaries.text());
            }
            file.endPartition();
            file.commit();
        }

        StoredPlan plan = new StoredPlan(workspace, location);

        assertThat(IntStream.rangeClosed(1, plan.stageCount()).mapToObj(plan::stage))
                .containsExactlyElementsOf(stages);
    }

    private static StageLayout ranged(int reducers) {
        return new StageLayout(
                reducers,
                0,
                IntStream.range(1, reducers)
                        .mapToObj(number -> Text.of("boundary " + number))
                        .toList());
    }
}
