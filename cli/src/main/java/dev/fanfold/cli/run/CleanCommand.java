package dev.fanfold.cli.run;

import dev.fanfold.api.unstable.describe.Parsers;
import dev.fanfold.cli.command.Command;
import dev.fanfold.cli.command.ExitStatus;
import dev.fanfold.cli.command.Option;
import dev.fanfold.cli.command.Printable;
import dev.fanfold.cli.command.Shell;
import dev.fanfold.cli.command.Syntax;
import dev.fanfold.cli.report.TextTable;
import dev.fanfold.runtime.Units;
import dev.fanfold.runtime.kept.KeptRuns;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.Storages;
import java.io.IOException;
import java.net.URI;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** {@code fanfold clean}. */
public final class CleanCommand extends Command {
    private final Option<Boolean> list = syntax.flag("--list", "Only list it.");
    private final Option<String> scratch = syntax.option(
            "--cluster-scratch DIR",
            Parsers::path,
            "Take what a cluster keeps in this directory or s3:// URI, and not local runs.");
    private final Option<String> ids = syntax.operands("ID...", "The runs, as --list gives them (all).");

    public CleanCommand(Shell shell) {
        super(
                shell,
                new Syntax(
                        "clean",
                        "[options] [ID...]",
                        "List and remove the finished work that is kept for --resume.%n%nNo job's output is touched."));
        syntax.examples("clean --list", "clean");
    }

    @Override
    public ExitStatus execute() throws IOException {
        URI root = scratch.isGiven()
                ? Locations.child(
                        Locations.asDirectory(
                                Locations.resolve(shell.workingDirectory().toUri(), scratch.get())),
                        "kept/")
                : Locations.asDirectory(shell.keptDirectory().toUri());
        KeptRuns kept = new KeptRuns(Storages.standard(), root);
        List<KeptRuns.Run> runs = chosen(kept.list());
        if (!list.isGiven()) {
            for (KeptRuns.Run run : runs) {
                kept.remove(run);
            }
            kept.removeEmptyPlaces(Instant.MAX);
        }
        if (!runs.isEmpty() && (list.isGiven() || !syntax.isQuiet())) {
            shell.println(table(runs));
        }
        if (!syntax.isQuiet()) {
            String bytes =
                    Units.bytes(runs.stream().mapToLong(KeptRuns.Run::bytes).sum());
            shell.err()
                    .println((list.isGiven() ? "Kept in " : "Removed from ") + Printable.line(Locations.display(root))
                            + ": " + Units.count(runs.size(), "run") + " (" + bytes + ").");
        }
        return ExitStatus.SUCCESS;
    }

    private List<KeptRuns.Run> chosen(List<KeptRuns.Run> all) {
        for (String id : ids.all()) {
            if (all.stream().noneMatch(run -> run.id().equals(id))) {
                throw syntax.refuse("No run " + id + " is kept. 'fanfold clean --list' gives those that are.");
            }
        }
        return all.stream()
                .filter(run -> !ids.isGiven() || ids.all().contains(run.id()))
                .toList();
    }

    private static String table(List<KeptRuns.Run> runs) {
        TextTable table = new TextTable().row("ID", "JOB", "STATE", "SIZE", "LAST USED", "OUTPUT OR DIRECTORY");
        for (KeptRuns.Run run : runs) {
            table.row(
                    run.id(),
                    run.job(),
                    run.succeeded() ? "succeeded" : "unfinished",
                    Units.bytes(run.bytes()),
                    run.usedAt().truncatedTo(ChronoUnit.SECONDS).toString(),
                    run.place());
        }
        return table.render("");
    }
}
