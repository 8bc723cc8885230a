package dev.fanfold.engine.output;

import dev.fanfold.api.Emitter;
import dev.fanfold.api.InputFile;
import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.WorkUnits;
import dev.fanfold.engine.task.TaskResources;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * How the parts of this process's running tasks begin, for a job that works in units. Each beginning is a file that goes
 * with its attempt. Thread-safe.
 */
public final class PartPreviews {
    private final Map<Integer, Path> byTask = new ConcurrentHashMap<>();

    /** Returns units whose results also make the preview of an attempt's part. */
    public WorkUnits record(int task, WorkUnits units, TaskResources resources) {
        return new Preview(task, units, resources);
    }

    /** Copies what is known of a task's part, from an offset on. It may throw if the attempt has just ended. */
    public void copy(int task, long offset, OutputStream out) throws IOException {
        Path file = byTask.get(task);
        if (file != null && file.toFile().length() > offset) {
            try (InputStream in = new FileInputStream(file.toFile())) {
                in.skipNBytes(offset);
                in.transferTo(out);
            }
        }
    }

    private final class Preview implements WorkUnits {
        private final int task;
        private final WorkUnits units;
        private final TaskResources resources;
        private @Nullable Path file;
        private boolean ended;

        Preview(int task, WorkUnits units, TaskResources resources) {
            this.task = task;
            this.units = units;
            this.resources = resources;
        }

        @Override
        public boolean once(@Nullable InputFile input, Text details, @Nullable Path files, Emitter<Text> out, Work work)
                throws IOException, InterruptedException {
            Emitter<Text> both = emitted -> {
                append(emitted);
                out.emit(emitted);
            };
            boolean succeeded = units.once(input, details, files, both, work);
            // The unit may succeed in another attempt, and its result would then come before those that follow.
            ended |= !succeeded;
            return succeeded;
        }

        private void append(Text emitted) {
            if (ended || emitted.isEmpty() || resources.fatalFailure() != null) {
                return;
            }
            try {
                if (file == null) {
                    file = resources.directory("preview").resolve("part");
                    byTask.put(task, file);
                }
                try (OutputStream out = new FileOutputStream(file.toFile(), true)) {
                    out.write(emitted.array(), emitted.offset(), emitted.length());
                }
            } catch (IOException onlyPrintedLater) {
                ended = true;
            }
        }
    }
}
