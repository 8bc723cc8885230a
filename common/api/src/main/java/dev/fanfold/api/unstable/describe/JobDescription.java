package dev.fanfold.api.unstable.describe;

import dev.fanfold.api.Job;
import dev.fanfold.api.UsageException;
import dev.fanfold.api.unstable.describe.Option.Trait;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * All that is said of a built-in job outside its steps. The command line, its completion, the REST API, the OpenAPI
 * document and the dashboard's form are made from it.
 *
 * <pre>{@code
 * static final Option<Long> TOP = Option.count("--top N", 1, "How many lines to keep.").orElse(10L);
 *
 * public static JobDescription describe() {
 *     return JobDescription.of("longest", "Print the longest lines.", Longest::new)
 *             .options(TOP)
 *             .examples("--top 3 logs")
 *             .build();
 * }
 * }</pre>
 */
public final class JobDescription {
    private final Builder parts;

    /**
     * Makes a job a check, which succeeds so that its report is whole and yet can end with exit status 1.
     *
     * @param option what asks for the check
     * @param counter counts the differences that it finds
     */
    public record Verdict(Option<?> option, String counter) {}

    /**
     * How a job's messages speak of the records that it skips.
     *
     * @param noun one of them, as in "Skipped 1 bad record"
     * @param remark follows their number and noun in the summary
     * @param overLimit stands between their number and the limit, when there are too many
     */
    public record Skips(String noun, String remark, String overLimit) {}

    private JobDescription(Builder parts) {
        this.parts = parts;
    }

    /** Starts a description. The summary is one sentence. */
    public static Builder of(String name, String summary, Supplier<Job> job) {
        return new Builder(name, summary, job);
    }

    public String name() {
        return parts.name;
    }

    public String summary() {
        return parts.summary;
    }

    public Job newJob() {
        return parts.job.get();
    }

    /** Returns the options that users see and that are in no group. */
    public List<Option<?>> ownOptions() {
        return List.copyOf(parts.own);
    }

    public List<OptionGroup> groups() {
        return List.copyOf(parts.groups);
    }

    /** Returns all options, the internal ones too. */
    public List<Option<?>> options() {
        return List.copyOf(parts.byName.values());
    }

    /** Returns arguments that may follow the job's name on a command line. */
    public List<String> examples() {
        return parts.examples;
    }

    public boolean takesSideFiles() {
        return parts.sideFiles;
    }

    public @Nullable Verdict verdict() {
        return parts.verdict;
    }

    /** Returns null if what the job skips are plain bad records. */
    public @Nullable Skips skips() {
        return parts.skips;
    }

    /**
     * Checks a submission, and turns options into the inputs and limits that they stand for. Completing the result
     * again changes nothing, so a stored job can be submitted as it is. No step of the job is defined or run.
     *
     * @throws UsageException naming the option that is wrong
     */
    public void complete(JobDraft draft) {
        for (Map.Entry<String, List<String>> param : draft.params().entrySet()) {
            Option<?> option = parts.byName.get(param.getKey());
            if (option == null) {
                throw unknown(param.getKey());
            }
            if (param.getValue().size() > 1 && !option.is(Trait.REPEATED)) {
                throw new UsageException(option + " may be given only once.");
            }
        }
        Arguments arguments = draft.arguments();
        for (Option<?> option : parts.byName.values()) {
            arguments.all(option);
            if (option.kind() == Option.Kind.INPUT) {
                draft.moveToInputs(option);
            }
        }
        for (Consumer<JobDraft> step : parts.steps) {
            step.accept(draft);
        }
    }

    private UsageException unknown(String param) {
        List<String> known = options().stream()
                .filter(option -> !option.is(Trait.INTERNAL))
                .map(Option::name)
                .toList();
        return new UsageException(name() + " has no parameter '" + param + "'. It takes "
                + (known.isEmpty() ? "none" : String.join(", ", known)) + ".");
    }

    /** Collects a description. It is not used after {@link #build}. */
    public static final class Builder {
        private final String name;
        private final String summary;
        private final Supplier<Job> job;
        private final Map<String, Option<?>> byName = new LinkedHashMap<>();
        private final List<Option<?>> own = new ArrayList<>();
        private final List<OptionGroup> groups = new ArrayList<>();
        private final List<Consumer<JobDraft>> steps = new ArrayList<>();
        private List<String> examples = List.of();
        private boolean sideFiles;
        private @Nullable Verdict verdict;
        private @Nullable Skips skips;

        private Builder(String name, String summary, Supplier<Job> job) {
            this.name = name;
            this.summary = summary;
            this.job = job;
        }

        /** Adds options of the job's own, in the order of its help. */
        public Builder options(Option<?>... options) {
            for (Option<?> option : options) {
                register(option);
                if (!option.is(Trait.INTERNAL)) {
                    own.add(option);
                }
            }
            return this;
        }

        public Builder group(OptionGroup group) {
            for (Option<?> option : group.options()) {
                register(option);
            }
            groups.add(group);
            return this;
        }

        /** Takes what follows {@code fanfold run NAME} in each example. */
        public Builder examples(String... arguments) {
            examples = List.of(arguments);
            return this;
        }

        /** Says that the job uses the files of {@code --file}. */
        public Builder sideFiles() {
            sideFiles = true;
            return this;
        }

        public Builder skips(Skips wording) {
            skips = wording;
            return this;
        }

        public Builder verdict(Option<?> option, String counter) {
            verdict = new Verdict(option, counter);
            return this;
        }

        /**
         * Adds a check across options, which throws {@link UsageException} at submission. The usual one is the
         * constructor with which the job itself reads its options, as in {@code checkedBy(Query::new)}.
         */
        public Builder checkedBy(Consumer<Arguments> check) {
            return completedBy(draft -> check.accept(draft.arguments()));
        }

        /** Adds a step to {@link #complete}, which must leave alone a draft that it has completed before. */
        public Builder completedBy(Consumer<JobDraft> step) {
            steps.add(step);
            return this;
        }

        public JobDescription build() {
            return new JobDescription(this);
        }

        private void register(Option<?> option) {
            if (byName.put(option.name(), option) != null) {
                throw new IllegalArgumentException(name + " declares " + option + " twice.");
            }
        }
    }
}
