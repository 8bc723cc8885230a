package dev.fanfold.jobs.steps;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.api.Job;
import dev.fanfold.protocol.Attachment;
import dev.fanfold.protocol.InputSpec;
import dev.fanfold.protocol.JobSpec;
import dev.fanfold.protocol.Parallelism;
import dev.fanfold.protocol.Policy;
import dev.fanfold.protocol.ReadOptions;
import dev.fanfold.runtime.local.LocalRunner;
import dev.fanfold.runtime.local.LocalSettings;
import dev.fanfold.scheduler.status.JobStatus;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jobs in jars, which see the API and nothing else of Fanfold. */
class JarTest {
    @TempDir
    Path directory;

    private final ByteArrayOutputStream result = new ByteArrayOutputStream();

    @Test
    void aJobBringsItsOwnVersionOfALibrary() throws Exception {
        Attachment jar = jar(Map.of(
                "ObjectMapper.java",
                "package tools.jackson.databind; public class ObjectMapper { public static String whose = \"mine\"; }",
                "Probe.java",
                """
                public class Probe implements dev.fanfold.api.Job {
                    public void define(dev.fanfold.api.Plan plan) {
                        plan.lines().map(dev.fanfold.api.Codec.STRING, (name, out) -> {
                            boolean found = Thread.currentThread().getContextClassLoader().getResource(name) != null;
                            out.emit(tools.jackson.databind.ObjectMapper.whose + " " + found);
                        }).write();
                    }
                }"""));
        Files.writeString(directory.resolve("in"), "Probe.class\ndev/fanfold/engine/Engine.class\n");

        assertThat(run("Probe", jar).failure()).isNull();
        assertThat(result.toString(UTF_8)).isEqualTo("mine true\nmine false\n");
        assertThat(run("Prob", jar).failure().message()).contains("no class Prob");
        assertThat(run("tools.jackson.databind.ObjectMapper", jar).failure().message())
                .contains("does not implement");
        assertThat(run("Probe", new Attachment("../job.jar", jar.location(), jar.sha256()))
                        .failure()
                        .message())
                .contains("cannot be the name");
        assertThat(run("Probe", new Attachment("job.jar", jar.location(), "0".repeat(64)))
                        .failure()
                        .message())
                .contains("changed after");
    }

    private Attachment jar(Map<String, String> sources) throws Exception {
        Path classes = directory.resolve("classes");
        Path api = Path.of(
                Job.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        List<String> arguments = new ArrayList<>(List.of("-cp", api.toString(), "-d", classes.toString()));
        for (var source : sources.entrySet()) {
            arguments.add(Files.writeString(directory.resolve(source.getKey()), source.getValue())
                    .toString());
        }
        Path jar = directory.resolve("job.jar");
        tool("javac", arguments.toArray(String[]::new));
        tool("jar", "cf", jar.toString(), "-C", classes.toString(), ".");
        byte[] digest = MessageDigest.getInstance("SHA-256").digest(Files.readAllBytes(jar));
        return new Attachment("job.jar", jar.toUri(), HexFormat.of().formatHex(digest));
    }

    private static void tool(String name, String... arguments) {
        assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
                .isZero();
    }

    private JobStatus run(String className, Attachment jar) throws IOException {
        JobSpec spec = new JobSpec(
                className,
                null,
                Map.of(),
                directory.toUri(),
                List.of(InputSpec.of("in")),
                List.of(jar),
                List.of(),
                ReadOptions.DEFAULT,
                null,
                Parallelism.DEFAULT,
                Policy.DEFAULT);
        return new LocalRunner(new LocalSettings(1, 1 << 20, directory.resolve("scratch")))
                .run(spec, result, status -> {});
    }
}
