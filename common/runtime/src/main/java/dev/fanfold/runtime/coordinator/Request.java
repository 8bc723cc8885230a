package dev.fanfold.runtime.coordinator;

import dev.fanfold.scheduler.RequestException;
import dev.fanfold.scheduler.Scheduler;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** An event that a client waits for. It is answered only from state that is durable. */
abstract class Request<T> implements Event {
    final CompletableFuture<T> reply = new CompletableFuture<>();
    private @Nullable RequestException refusal;

    /** Makes the request's change, if it has one. */
    void change(Scheduler scheduler) {}

    abstract T answer(Scheduler scheduler);

    @Override
    public final void apply(Scheduler scheduler) {
        try {
            refusal = null;
            if (!reply.isDone()) {
                change(scheduler);
            }
        } catch (RequestException e) {
            refusal = e;
        }
    }

    @Override
    public final void stored(Scheduler scheduler) {
        if (refusal != null) {
            reply.completeExceptionally(refusal);
        } else if (!reply.isDone()) {
            reply.complete(answer(scheduler));
        }
    }

    @Override
    public final void setAside(Throwable cause) {
        reply.completeExceptionally(cause);
    }
}
