package example;

import dev.fanfold.api.Emitter;
import dev.fanfold.api.Job;
import dev.fanfold.api.Output;
import dev.fanfold.api.Plan;
import java.util.Optional;

/** Files packages as Parquet, in a folder for each section, and lists those that have no size. */
public final class PackagesBySection implements Job {
    record Listed(String name, String section, Optional<Long> size) {}

    record Pkg(String name, String section, long size) {}

    record Reject(String name, String why) {}

    @Override
    public void define(Plan plan) {
        Emitter<Pkg> packages =
                plan.output("packages", Output.parquet(Pkg.class).partitionedBy("section"));
        Emitter<Reject> rejects = plan.output("rejects", Output.jsonLines(Reject.class));
        plan.csv(Listed.class).forEach(row -> {
            if (row.size().isPresent()) {
                packages.emit(new Pkg(row.name(), row.section(), row.size().get()));
            } else {
                rejects.emit(new Reject(row.name(), "no size"));
            }
        });
    }
}
