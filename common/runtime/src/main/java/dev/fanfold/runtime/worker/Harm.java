package dev.fanfold.runtime.worker;

import dev.fanfold.protocol.FailureKind;
import dev.fanfold.protocol.TaskResult;
import dev.fanfold.runtime.Units;
import org.jspecify.annotations.Nullable;

/** Something after which no thread of the process can be relied on. */
sealed interface Harm {
    /** Returns the job that is known to have done it. */
    @Nullable
    String culprit();

    /** Returns the failure of an attempt that was reading {@code place}, which may be empty. */
    TaskResult.Failed failure(String place, @Nullable String attemptTrace);

    private static String at(String place) {
        return place.isEmpty() ? "" : " at " + place;
    }

    /** The heap is full, whoever filled it: any thread may have been refused memory and died of it. */
    record OutOfMemory(String symptom) implements Harm {
        @Override
        public @Nullable String culprit() {
            return null;
        }

        @Override
        public TaskResult.Failed failure(String place, @Nullable String attemptTrace) {
            String message = "Out of memory" + at(place) + " (" + symptom + "), with a heap of "
                    + Units.bytes(Runtime.getRuntime().maxMemory())
                    + ".\nKeep less in memory, raise the heap with FANFOLD_JAVA_OPTS=-XmxSIZE, or lower --memory or the"
                    + " number of tasks that run at once.";
            return new TaskResult.Failed(FailureKind.ENVIRONMENT, message, attemptTrace, null);
        }
    }

    /** A thread has asked the JVM to end. It is held up for good, with whatever locks it has. */
    record Exit(String call, @Nullable String culprit, String trace) implements Harm {
        @Override
        public TaskResult.Failed failure(String place, @Nullable String attemptTrace) {
            String message = "The job's code called " + call + at(place) + ". Throw an exception instead.";
            return new TaskResult.Failed(FailureKind.USER_CODE, message, trace, null);
        }
    }
}
