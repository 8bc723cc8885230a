package dev.fanfold.engine.input;

import dev.fanfold.engine.task.TaskResources;
import java.io.InputStream;
import org.apache.commons.io.input.ProxyInputStream;

/** A stream whose reads report activity and end a task that is to stop. */
class PulsingStream extends ProxyInputStream {
    private final TaskResources resources;

    PulsingStream(InputStream in, TaskResources resources) {
        super(in);
        this.resources = resources;
    }

    @Override
    protected final void beforeRead(int count) {
        resources.pulse();
    }
}
