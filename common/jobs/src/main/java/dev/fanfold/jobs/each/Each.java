package dev.fanfold.jobs.each;

import dev.fanfold.api.Codec;
import dev.fanfold.api.Job;
import dev.fanfold.api.Plan;
import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.Hooks;
import dev.fanfold.api.unstable.describe.Arguments;
import java.util.List;
import java.util.regex.Pattern;

/** Runs a command once per file or argument. What a failed run printed or wrote is no part of the result. */
public final class Each implements Job {
    @Override
    public void define(Plan plan) {
        Hooks hooks = Hooks.of(plan);
        Runs runs = new Runs(plan);
        if (hooks.hasInput(EachOptions.ARGS.name())) {
            Pattern separator = Arguments.of(plan).find(EachOptions.COLSEP);
            plan.input(EachOptions.ARGS.name())
                    .splits()
                    .<Text>map(Codec.TEXT, (split, out) -> {
                        for (Subject argument : ArgumentLine.allIn(split, separator)) {
                            runs.run(argument, out);
                        }
                    })
                    .writeRaw();
        } else {
            List<String> inputs = hooks.paths(Hooks.MAIN);
            plan.storedFiles()
                    .<Text>map(Codec.TEXT, (file, out) -> {
                        runs.run(new SubjectFile(file, inputs), out);
                        hooks.onlooker().fileDone();
                    })
                    .writeRaw();
        }
    }
}
