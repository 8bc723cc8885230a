package dev.fanfold.cli.ssh;

import java.util.Map;

/**
 * What the hosts' workers reach on this machine's loopback. It is no record, which would print the secrets.
 */
public final class Services {
    final int brokerPort;
    final int httpPort;

    /** The variables that open both. */
    final Map<String, String> secrets;

    public Services(int brokerPort, int httpPort, Map<String, String> secrets) {
        this.brokerPort = brokerPort;
        this.httpPort = httpPort;
        this.secrets = secrets;
    }
}
