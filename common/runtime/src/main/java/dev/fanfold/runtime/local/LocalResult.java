package dev.fanfold.runtime.local;

import dev.fanfold.engine.output.PartPreviews;
import dev.fanfold.runtime.coordinator.JobResults;
import dev.fanfold.scheduler.status.ResultPart;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** The result of a job that runs in this process. */
record LocalResult(JobResults results, String jobId, PartPreviews previews) implements ResultSource {
    @Override
    public List<ResultPart> finishedParts(int first) {
        return results.finishedParts(jobId, first);
    }

    @Override
    public void copyFinished(int index, ResultPart part, OutputStream out) throws IOException {
        results.copy(part, out);
    }

    @Override
    public void copyPreview(int index, long offset, OutputStream out) throws IOException {
        previews.copy(index, offset, out);
    }

    @Override
    public List<ResultPart> parts() {
        return results.parts(jobId);
    }

    @Override
    public void copyFrom(int first, OutputStream out) throws IOException {
        results.copy(results.joinable(jobId, first), out);
    }
}
