package dev.fanfold.cli.client;

import dev.fanfold.runtime.local.ResultSource;
import dev.fanfold.scheduler.status.ResultPart;
import java.io.OutputStream;
import java.util.List;
import tools.jackson.core.type.TypeReference;

/** The result of a cluster's job. While the job runs, outages are left to whoever watches it. */
public final class RemoteResult implements ResultSource {
    private static final TypeReference<List<ResultPart>> PARTS = new TypeReference<>() {};

    private final CoordinatorClient client;
    private final CoordinatorClient impatient;
    private final String jobPath;

    RemoteResult(CoordinatorClient client, String jobPath) {
        this.client = client;
        this.impatient = client.impatient();
        this.jobPath = jobPath;
    }

    @Override
    public List<ResultPart> finishedParts(int first) throws InterruptedException {
        return impatient.call("GET", jobPath + "/finished-parts?first=" + first, PARTS);
    }

    @Override
    public void copyFinished(int index, ResultPart part, OutputStream out) throws InterruptedException {
        if (part.bytes() > 0) {
            impatient.copy(jobPath + "/finished-parts/" + index, out);
        }
    }

    @Override
    public List<ResultPart> parts() throws InterruptedException {
        return client.call("GET", jobPath + "/parts", PARTS);
    }

    @Override
    public void copyFrom(int first, OutputStream out) throws InterruptedException {
        client.copy(jobPath + "/result?first=" + first, out);
    }
}
