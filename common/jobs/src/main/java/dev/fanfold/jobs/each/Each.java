package dev.fanfold.jobs.each;

import dev.fanfold.api.Codec;
import dev.fanfold.api.Job;
import dev.fanfold.api.Plan;
import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.Hooks;
import dev.fanfold.api.unstable.Onlooker;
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
                        List<ArgumentLine> arguments = ArgumentLine.allIn(split, separator);
                        if (split.isFirst() && !hooks.onlooker().equals(Onlooker.NOBODY)) {
                            hooks.onlooker()
                                    .argumentsCounted(
                                            split.end() == Long.MAX_VALUE
                                                    ? arguments.size()
                                                    : ArgumentLine.countIn(split.file()));
                        }
                        int done = 0;
                        for (Subject argument : arguments) {
                            runs.run(argument, out);
                            hooks.onlooker().subjectDone(argument.number());
                            hooks.reportProgress((double) ++done / arguments.size());
                        }
                    })
                    .writeRaw();
        } else {
            List<String> inputs = hooks.paths(Hooks.MAIN);
            plan.storedFiles()
                    .<Text>map(Codec.TEXT, (file, out) -> {
                        Subject subject = new SubjectFile(file, inputs);
                        runs.run(subject, out);
                        hooks.onlooker().subjectDone(subject.number());
                    })
                    .writeRaw();
        }
    }
}
