package dev.fanfold.jobs.command;

import dev.fanfold.api.Plan;
import dev.fanfold.api.unstable.Resident;
import dev.fanfold.api.unstable.describe.Arguments;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.GatheringByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.io.IOUtils;

/**
 * A program that stays for many tasks, in a directory that holds the job's side files. It is spoken to on its
 * descriptor 3 and answers on 4, so whatever it prints goes to the log. An interrupt ends any wait for it.
 */
public final class Coprocess implements Resident {
    private final Path directory;
    private final SearchPath searchPath;
    private final Secrets secrets;
    private final Starter starter;
    private final Starter.Line line;
    private final Set<String> notedFiles = new HashSet<>();
    private StandardError stderr;

    /**
     * @param defaults variables that the job's own replace
     * @param arguments get one more: the line to print on standard error for {@link #awaitPrinting}
     */
    public Coprocess(Plan plan, Path home, Map<String, String> defaults, List<String> arguments)
            throws IOException, InterruptedException {
        Map<String, String> given = CommandOptions.variables(Arguments.of(plan));
        Map<String, String> variables = new LinkedHashMap<>(defaults);
        variables.putAll(given);
        secrets = new Secrets(given);
        searchPath =
                new SearchPath(given.getOrDefault("PATH", SearchPath.inherited().value()));
        directory = Files.createDirectory(home.resolve("job"));
        SideFiles.install(plan.sideFiles(), Arguments.of(plan).all(CommandOptions.ARCHIVE), directory);
        starter = new Starter(StarterShell.BASH, variables, home);
        stderr = new StandardError(plan, secrets);
        try {
            starter.reports().listen(stderr::accept);
            List<String> words = new ArrayList<>(arguments);
            words.add(starter.reports().mark + " 0\n");
            line = starter.open("(cd job && exec --" + StarterShell.BASH.quote(words) + " 3<&0 4>&1 >&2 < /dev/null)");
        } catch (IOException | RuntimeException e) {
            starter.close();
            throw e;
        }
    }

    /** Gives what it prints to a task, until {@link #awaitPrinting}. */
    public void printTo(Plan plan) {
        stderr = new StandardError(plan, secrets);
        starter.reports().listen(stderr::accept);
    }

    /** Waits until its task has got all that it printed before the agreed line, and notes any files that it has left. */
    public void awaitPrinting(Plan plan) throws IOException, InterruptedException {
        starter.reports().await();
        SideFiles.noteOthers(directory, plan, notedFiles);
    }

    /** Returns the exit status, once it has ended or said that it will. */
    public int awaitEnd() throws IOException, InterruptedException {
        return starter.reports().await().status();
    }

    /** Returns the last lines that it has printed. */
    public List<String> lastWords() {
        return stderr.tail();
    }

    /** Returns a text of its own without the values of the job's variables. */
    public String hideSecrets(String text) {
        return secrets.hide(text);
    }

    public boolean finds(String program) {
        return searchPath.find(program, directory).isPresent();
    }

    public GatheringByteChannel input() {
        return line.input();
    }

    public InputStream output() {
        return line.output();
    }

    @Override
    public boolean isFit() {
        return starter.isFit() && !starter.reports().hasUnread();
    }

    @Override
    public void close() throws IOException {
        IOUtils.close(starter, line.input());
    }
}
