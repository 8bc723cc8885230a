package dev.fanfold.jobs.checksum;

import dev.fanfold.api.Codec;
import dev.fanfold.api.Job;
import dev.fanfold.api.Plan;
import dev.fanfold.api.TextBuilder;

/** Digests every file as it is stored and lists them by path, as {@code md5sum} would; or checks such a list. */
public final class Checksum implements Job {
    @Override
    public void define(Plan plan) {
        plan.settings().includeHidden();
        Algorithm algorithm = Algorithm.named(plan.param("algorithm", "md5"));
        Root root = plan.params("root").isEmpty() ? null : new Root(plan, plan.param("root"));
        if (plan.flag("check")) {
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
