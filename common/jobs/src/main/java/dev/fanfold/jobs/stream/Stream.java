package dev.fanfold.jobs.stream;

import dev.fanfold.api.Job;
import dev.fanfold.api.Plan;
import dev.fanfold.api.unstable.describe.Arguments;
import dev.fanfold.jobs.command.CommandOptions;

/** Pipes lines through a mapper, a combiner and a reducer that are any executables. */
public final class Stream implements Job {
    @Override
    public void define(Plan plan) {
        Arguments arguments = Arguments.of(plan);
        StreamOptions.check(arguments);
        new Steps(plan, arguments.get(CommandOptions.HADOOP) ? new HadoopDialect(plan) : new PlainDialect(plan))
                .define();
    }
}
