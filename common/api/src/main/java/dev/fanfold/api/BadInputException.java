package dev.fanfold.api;

/**
 * Input is wrong beyond one record, so that neither another attempt nor {@code --max-bad-records} can help. The job
 * fails at once with this message and no stack trace. For one bad record, see {@link Task#reject}.
 */
public class BadInputException extends RuntimeException {
    public BadInputException(String message) {
        super(message);
    }
}
