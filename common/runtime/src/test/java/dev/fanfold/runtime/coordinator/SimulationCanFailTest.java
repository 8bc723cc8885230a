package dev.fanfold.runtime.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Takes one rule out of the scheduler's source, or one of reuse out of the simulated task's, compiles that, and requires the simulation to notice. */
class SimulationCanFailTest {
    private static final Path SOURCES = Path.of("../scheduler/src/main/java/dev/fanfold/scheduler");
    private static final Path TASK = Path.of("src/test/java/dev/fanfold/runtime/coordinator/SimulatedTask.java");
    private static final int SEEDS = 1000;

    @TempDir
    Path build;

    @Test
    void withoutTheVersionCheck() throws Exception {
        String anyVersion = "return byId.values().stream().filter(live -> live.id.jobId().equals(id.jobId())"
                + " && live.id.stage() == id.stage() && live.id.task() == id.task()).findFirst().orElse(null);";

        assertThat(firstViolation("LiveAttempts", Map.of("return byId.get(id);", anyVersion)))
                .contains(Invariants.ONE_WINNER);
    }

    @Test
    void withoutTheBarrier() throws Exception {
        Map<String, String> edits = Map.of(
                "if (!stage.complete()) {",
                "if (!stage.complete() && (stage.index == 0 || stage == job.lastStage() || !stage.idle.isEmpty())) {",
                "winners.add(",
                "if (task.output != null) winners.add(");

        assertThat(firstViolation("Barrier", edits)).contains(Invariants.BARRIER);
    }

    @Test
    void withoutDownstreamRevocation() throws Exception {
        assertThat(firstViolation(
                        "Winners", Map.of("revokeReadersOf(task);", "if (plan != null) revokeReadersOf(task);")))
                .contains(Invariants.READERS_AGREE);
    }

    @Test
    void withoutComparingUpstreamChecksumsBeforeReuse() throws Exception {
        assertThat(firstViolation(TASK, Map.of("kept.getKey().upstream().equals(checksums)", "true")))
                .contains(Invariants.READERS_AGREE);
    }

    @Test
    void withAMapThatGoesWithoutItsFileAtEveryVersion() throws Exception {
        assertThat(firstViolation(TASK, Map.of("attempt.version() == 1", "true")))
                .contains(Invariants.OWN_FAULTS);
    }

    private String firstViolation(String schedulerClass, Map<String, String> edits) throws Exception {
        return firstViolation(SOURCES.resolve(schedulerClass + ".java"), edits);
    }

    private String firstViolation(Path original, Map<String, String> edits) throws Exception {
        compile(original, edits);
        Method run = new Mutated().loadClass(Simulation.class.getName()).getMethod("run", long.class);
        for (long seed = 0; seed < SEEDS; seed++) {
            try {
                run.invoke(null, seed);
            } catch (InvocationTargetException e) {
                System.out.println(
                        original.getFileName() + " changed: " + e.getCause().getMessage());
                return e.getCause().getMessage();
            }
        }
        return "All " + SEEDS + " seeds passed.";
    }

    private void compile(Path original, Map<String, String> edits) throws IOException {
        String source = Files.readString(original);
        for (Map.Entry<String, String> edit : edits.entrySet()) {
            assertThat(source).containsOnlyOnce(edit.getKey());
            source = source.replace(edit.getKey(), edit.getValue());
        }
        Path file = Files.writeString(build.resolve(original.getFileName()), source);
        String classPath = System.getProperty("java.class.path");
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-proc:none", "-cp", classPath, "-d", build.toString(), file.toString()))
                .isZero();
    }

    /** Loads all of Fanfold anew, preferring what was just compiled. */
    private final class Mutated extends ClassLoader {
        Mutated() {
            super(ClassLoader.getPlatformClassLoader());
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            String file = name.replace('.', '/') + ".class";
            try (InputStream in = Files.exists(build.resolve(file))
                    ? Files.newInputStream(build.resolve(file))
                    : Simulation.class.getClassLoader().getResourceAsStream(file)) {
                if (in == null) {
                    throw new ClassNotFoundException(name);
                }
                byte[] bytes = in.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }
}
