package dev.fanfold.worker;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.security.SecureRandom;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** A name that no other worker process has, even one that a container restarts with the same host name and pid. */
record WorkerId(String value) {
    static WorkerId create(@Nullable String name) {
        String suffix = HexFormat.of().toHexDigits(new SecureRandom().nextInt()).substring(2);
        return new WorkerId(
                (name == null ? hostName() + "-" + ProcessHandle.current().pid() : name) + "-" + suffix);
    }

    private static String hostName() {
        try {
            return InetAddress.getLocalHost().getHostName().split("\\.", 2)[0];
        } catch (UnknownHostException e) {
            return "worker";
        }
    }
}
