package dev.fanfold.system.harness;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;

/** The checkout whose classes are running, and a place in it for what a run leaves to be looked at. */
public final class Checkout {
    static final Path TEST_CLASSES = Path.of(URI.create(
            Checkout.class.getProtectionDomain().getCodeSource().getLocation().toString()));
    public static final Path ROOT = TEST_CLASSES.resolve("../../..").normalize();
    static final String LAUNCHER = ROOT.resolve("bin/fanfold").toString();

    private Checkout() {}

    /** Returns an empty directory under system-tests/target/runs. */
    public static Path freshDirectory(String name) throws IOException {
        Path directory = TEST_CLASSES.resolveSibling("runs").resolve(name);
        Trees.delete(directory);
        return Files.createDirectories(directory);
    }

    static String jdkTool(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }
}
