package dev.fanfold.page;

import dev.fanfold.api.unstable.describe.InstalledJobs;
import dev.fanfold.api.unstable.describe.Option;
import dev.fanfold.protocol.Attachment;
import dev.fanfold.protocol.InputSpec;
import dev.fanfold.protocol.JobSpec;
import dev.fanfold.protocol.OutputSpec;
import dev.fanfold.runtime.Units;
import dev.fanfold.storage.Locations;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One thing that was asked of a job. */
public record Fact(String name, List<String> values) {
    private static final int MAX_VALUES = 12;
    private static final int MAX_PARAMS = 50;

    /** Commands get their secrets through these, and a dashboard is often on a shared screen. */
    private static final Set<String> VARIABLES = InstalledJobs.all().stream()
            .flatMap(job -> job.options().stream())
            .filter(option -> option.is(Option.Trait.VARIABLE))
            .map(Option::name)
            .collect(Collectors.toUnmodifiableSet());

    public static List<Fact> about(JobSpec spec) {
        List<Fact> facts = new ArrayList<>();
        facts.add(of("Input", spec.inputs().stream().map(Fact::describe).toList()));
        if (spec.inputs().stream().anyMatch(input -> input.location() == null && !Locations.isAbsolute(input.path()))) {
            facts.add(ofOne("Relative to", Locations.display(spec.workingDirectory())));
        }
        OutputSpec output = spec.output();
        facts.add(ofOne("Output", output == null ? null : Locations.display(output.directory())));
        new TreeMap<>(spec.params())
                .entrySet().stream()
                        .limit(MAX_PARAMS)
                        .forEach(param -> facts.add(of(param.getKey(), shown(param.getKey(), param.getValue()))));
        facts.add(of("Jars", spec.jars().stream().map(Attachment::name).toList()));
        facts.add(of("Files", spec.files().stream().map(Attachment::name).toList()));
        facts.add(ofOne("Reducers", spec.parallelism().reducers()));
        facts.add(ofOne(
                "Priority", spec.policy().priority() == 0 ? null : spec.policy().priority()));
        return facts.stream().filter(fact -> !fact.values.isEmpty()).toList();
    }

    private static List<String> shown(String param, List<String> values) {
        return VARIABLES.contains(param)
                ? values.stream()
                        .map(setting -> setting.replaceFirst("(?s)=.*", "=…"))
                        .toList()
                : values;
    }

    private static String describe(InputSpec input) {
        return input.input().equals(InputSpec.MAIN) ? input.path() : input.input() + "=" + input.path();
    }

    private static Fact ofOne(String name, @Nullable Object value) {
        return of(name, Stream.ofNullable(value).map(String::valueOf).toList());
    }

    private static Fact of(String name, List<String> values) {
        if (values.size() <= MAX_VALUES) {
            return new Fact(name, values);
        }
        String rest = "and " + Units.number(values.size() - MAX_VALUES) + " more";
        return new Fact(
                name,
                Stream.concat(values.stream().limit(MAX_VALUES), Stream.of(rest))
                        .toList());
    }
}
