package dev.fanfold.cluster.startup;

/** The process cannot start with its settings. Both texts are for the operator. */
public class StartupRefusedException extends RuntimeException {
    private final String action;

    public StartupRefusedException(String cause, String action) {
        super(cause);
        this.action = action;
    }

    String action() {
        return action;
    }
}
