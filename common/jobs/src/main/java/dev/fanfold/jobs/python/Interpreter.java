package dev.fanfold.jobs.python;

import static java.util.Objects.requireNonNull;

import dev.fanfold.api.AttemptFailedException;
import dev.fanfold.api.Plan;
import dev.fanfold.api.UsageException;
import dev.fanfold.api.unstable.Hooks;
import dev.fanfold.api.unstable.Resident;
import dev.fanfold.api.unstable.describe.Arguments;
import dev.fanfold.jobs.command.Coprocess;
import dev.fanfold.jobs.command.ExitStatuses;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** A Python process that has loaded the job's script. */
final class Interpreter implements Resident {
    private static final List<String> LIBRARY = List.of(
            "__init__",
            "_frames",
            "_groups",
            "_job",
            "_keys",
            "_pairs",
            "_program",
            "_results",
            "_run",
            "_script",
            "_serve",
            "_task",
            "_tracebacks");

    /** Any Python can parse this. The library takes the place of the working directory on the path. */
    private static final String LAUNCH = """
            import sys
            if sys.version_info < (3, 9): sys.exit("Fanfold needs Python 3.9 or later, and this is " + sys.version.split()[0] + ".")
            sys.path[:] = [sys.argv.pop(1)] + [entry for entry in sys.path if entry]
            from fanfold._serve import main
            main()
            """;

    /** Sets iterate in the same order in every process, and text is UTF-8 whatever the locale. */
    private static final Map<String, String> VARIABLES = Map.of("PYTHONHASHSEED", "0", "PYTHONUTF8", "1");

    private final String program;
    private final String script;
    private final Coprocess process;
    private final DataInputStream answers;
    private final Frame request = new Frame();
    private final Frame answer = new Frame();
    private final Map<String, Pace> paces = new HashMap<>();
    private @Nullable Outline outline;

    /** Takes an interpreter's frames. */
    interface Listener {
        void accept(Frame answer);

        /** Names a record of the last frame, or for -1 what the task is reading; or returns nothing. */
        String place(int record);
    }

    /** Returns the running task's. */
    static Interpreter of(Plan plan) {
        try {
            return Hooks.of(plan).resident(Interpreter.class, home -> start(plan, home));
        } catch (IOException e) {
            throw new AttemptFailedException("Cannot start Python. " + e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("The task was stopped.");
        }
    }

    private Interpreter(Plan plan, Path home) throws IOException, InterruptedException {
        program = Arguments.of(plan).get(PythonOptions.PYTHON);
        script = Arguments.of(plan).get(PythonOptions.SCRIPT);
        if (!plan.sideFiles().containsKey(script)) {
            throw new UsageException("The script " + script + " is not among the job's files. Add it with --file.");
        }
        Path library = home.resolve("library");
        install(Files.createDirectories(library.resolve("fanfold")));
        process = new Coprocess(plan, home, VARIABLES, List.of(program, "-c", LAUNCH, library.toString(), script));
        answers = new DataInputStream(new BufferedInputStream(process.output(), 64 << 10));
    }

    private static Interpreter start(Plan plan, Path home) throws IOException, InterruptedException {
        Interpreter started = new Interpreter(plan, home);
        try {
            started.load(plan);
            return started;
        } catch (AttemptFailedException e) {
            started.close();
            // Until the job is planned, trying again would only say the same four times.
            throw plan.task().stage() == 0 ? new UsageException(String.valueOf(e.getMessage())) : e;
        } catch (IOException | InterruptedException | RuntimeException e) {
            started.close();
            throw e;
        }
    }

    private static void install(Path directory) throws IOException {
        for (String module : LIBRARY) {
            try (InputStream source = Interpreter.class.getResourceAsStream("fanfold/" + module + ".py")) {
                Files.copy(requireNonNull(source, module), directory.resolve(module + ".py"));
            }
        }
    }

    private void load(Plan plan) throws IOException, InterruptedException {
        Listener listener = new Listener() {
            @Override
            public void accept(Frame frame) {
                outline = Outline.of(frame);
            }

            @Override
            public String place(int record) {
                return "";
            }
        };
        awaitReady(listener);
        request.start(Frame.PARAMS);
        Arguments.of(plan).all(PythonOptions.PARAM).forEach(request::add);
        send(listener);
        process.awaitPrinting(plan);
    }

    Outline outline() {
        return requireNonNull(outline);
    }

    /** Returns what earlier tasks have learnt of a stage's speed on an input. */
    Pace pace(int stage, String input) {
        return paces.computeIfAbsent(stage + " " + input, unused -> new Pace());
    }

    Coprocess process() {
        return process;
    }

    /** Starts the frame that {@link #send} sends. */
    Frame request(byte kind) {
        return request.start(kind);
    }

    /** Sends the request, and passes on all answers to it. */
    void send(Listener listener) throws IOException, InterruptedException {
        try {
            request.writeTo(process.input());
        } catch (IOException brokenPipe) {
            // Reading shows why.
        }
        awaitReady(listener);
    }

    private void awaitReady(Listener listener) throws IOException, InterruptedException {
        while (true) {
            try {
                answer.readFrom(answers);
            } catch (EOFException ended) {
                throw new AttemptFailedException(explainEnd(process.awaitEnd(), listener.place(-1)));
            }
            if (answer.kind() == Frame.READY) {
                return;
            }
            if (answer.kind() == Frame.FAILED) {
                process.awaitEnd();
                throw new AttemptFailedException(explainFailure(listener));
            }
            listener.accept(answer);
        }
    }

    private String explainFailure(Listener listener) {
        int record = Integer.parseInt(answer.string(0));
        String place = record < 0 ? answer.string(1) : listener.place(record);
        String what = outline == null
                ? "The script cannot be loaded"
                : "An exception" + (place.isEmpty() ? "" : " on " + place);

        return what + ":\n" + process.hideSecrets(answer.string(2));
    }

    private String explainEnd(int status, String place) {
        if (!process.finds(program)) {
            return "There is no " + program + " on the machine that runs this task. Install Python 3.9 or later there,"
                    + " or name the program with --python, as in --python .venv/bin/python.";
        }
        StringBuilder message = new StringBuilder(program + " ended with " + ExitStatuses.describe(status))
                .append(" while it ran " + script + (place.isEmpty() ? "." : " on " + place + "."));
        process.lastWords().forEach(line -> message.append("\n    ").append(line));
        return message + (status == ExitStatuses.KILLED ? "\n" + ExitStatuses.WHY_KILLED : "");
    }

    @Override
    public boolean isFit() {
        return process.isFit();
    }

    @Override
    public void close() throws IOException {
        process.close();
    }
}
