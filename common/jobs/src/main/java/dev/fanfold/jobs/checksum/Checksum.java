package dev.fanfold.jobs.checksum;

import dev.fanfold.api.Codec;
import dev.fanfold.api.Job;
import dev.fanfold.api.Plan;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.UsageException;
import dev.fanfold.api.unstable.describe.Arguments;
import dev.fanfold.api.unstable.describe.JobDescription;
import dev.fanfold.api.unstable.describe.JobDraft;
import dev.fanfold.api.unstable.describe.Option;
import java.util.List;

/** Digests every file as it is stored and lists them by path, as {@code md5sum} would; or checks such a list. */
public final class Checksum implements Job {
    private static final Option<Algorithm> ALGORITHM =
            Option.choice("--algorithm NAME", Algorithm.values(), "The digest.").orElse(Algorithm.MD5);
    private static final Option<String> ROOT = Option.path("--root DIR", "Name files relative to this directory.");

    /** Once the list is the first input, the value is {@code true}. */
    private static final Option<String> CHECK =
            Option.path("--check LIST", "Compare files with a list, and exit with status 1 if they differ.");

    public static JobDescription describe() {
        return JobDescription.of("checksum", "Print or check the digests of files, as md5sum does.", Checksum::new)
                .options(ALGORITHM, ROOT, CHECK)
                .completedBy(Checksum::addInputs)
                .verdict(CHECK, Check.DIFFERENCES)
                .examples("--root photos > photos.md5", "--check photos.md5 --root backup")
                .build();
    }

    /** Unless inputs are given, they are the list of {@code --check} and then the directory of {@code --root}. */
    private static void addInputs(JobDraft draft) {
        String list = draft.arguments().find(CHECK);
        String root = draft.arguments().find(ROOT);
        List<String> given = draft.mainInputs();
        if (given.isEmpty()) {
            if (list != null) {
                draft.addMainInput(list);
                draft.set(CHECK, "true");
            }
            if (root != null) {
                draft.addMainInput(root);
            }
        } else if (list != null && !list.equalsIgnoreCase("true") && !list.equalsIgnoreCase("false")) {
            throw new UsageException("--check takes the files' names from its list, so '" + given.get(0)
                    + "' is one too many. To check a directory, name it with --root.");
        }
    }

    @Override
    public void define(Plan plan) {
        plan.settings().includeHidden();
        Arguments arguments = Arguments.of(plan);
        Algorithm algorithm = arguments.get(ALGORITHM);
        Root root = arguments.has(ROOT) ? new Root(plan, arguments.get(ROOT)) : null;
        if (Boolean.parseBoolean(arguments.find(CHECK))) {
            new Check(plan, root).define();
            return;
        }
        TextBuilder line = new TextBuilder();
        plan.storedFiles()
                .map(Codec.TEXT, Codec.TEXT, new FileSums(plan, algorithm, root))
                // One reducer, so that the list is one sorted file whatever the options.
                .first(Long.MAX_VALUE)
                .entries()
                .map(Codec.TEXT, (entry, out) -> {
                    SumLine.format(entry.value(), entry.key(), line.clear());
                    out.emit(line.text());
                })
                .write();
    }
}
