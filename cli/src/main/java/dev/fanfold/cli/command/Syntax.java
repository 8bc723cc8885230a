package dev.fanfold.cli.command;

import static java.util.Objects.requireNonNull;
import static picocli.CommandLine.Model.UsageMessageSpec.SECTION_KEY_FOOTER;
import static picocli.CommandLine.Model.UsageMessageSpec.SECTION_KEY_OPTION_LIST;
import static picocli.CommandLine.Model.UsageMessageSpec.SECTION_KEY_PARAMETER_LIST_HEADING;

import dev.fanfold.runtime.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.IParameterConsumer;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.ISetter;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/**
 * The options and help of one command, as a picocli model. The model is built by calls, since reading annotations
 * would take a large share of a small job's time. Values are taken as getopt takes them: whatever follows an option is
 * its value, even another option's name, and {@code -t=} means an equals sign.
 *
 * <p>An option is declared as help shows it: its names, the long one last, then the label of its value if it takes one,
 * as in {@code "-o --output DIR"}. Descriptions are format strings, in which {@code %n} breaks a line.
 */
public final class Syntax {
    /** More than the options of any one command. */
    private static final int GROUP_ORDERS = 1000;

    static {
        // picocli would otherwise load these by reflection, and search every jar for Groovy.
        System.setProperty("picocli.converters.excludes", "java.*");
        System.setProperty("picocli.disable.closures", "true");
    }

    private final CommandSpec spec = CommandSpec.create();
    private final String name;
    private final String description;
    private final Option<Boolean> verbose;
    private final Option<Boolean> quiet;
    private int nextOrder = Integer.MAX_VALUE - GROUP_ORDERS;
    private int operands;
    private @Nullable HelpSections sections;

    /**
     * Starts a syntax.
     *
     * @param name the words after {@code fanfold} that name the command
     * @param synopsis what follows them
     */
    public Syntax(String name, String synopsis, String description) {
        this.name = ("fanfold " + name).strip();
        this.description = description;
        spec.interpolateVariables(false);
        spec.parser().expandAtFiles(false).overwrittenOptionsAllowed(true);
        spec.usageMessage()
                .customSynopsis(this.name.replace("%", "%%") + " " + synopsis)
                .descriptionHeading("%n")
                .description(description)
                .parameterListHeading("%n")
                .optionListHeading("%nOptions:%n")
                .width(100)
                .longOptionsMaxWidth(28)
                .sortOptions(false);
        quiet = flag("-q --quiet", "Leave out progress and the summary, but for failures, notes and skipped records.");
        verbose = flag("--verbose", "Show details and stack traces.");
        spec.addOption(builder("-h --help", "Show this help.").usageHelp(true).build());
        listNextFirst();
    }

    /** Returns the first line of the description. */
    public String summary() {
        return description.split("%n", 2)[0];
    }

    public boolean isVerbose() {
        return verbose.isGiven();
    }

    public boolean isQuiet() {
        return quiet.isGiven();
    }

    /** Lists the options that are declared next before all others in the help. */
    public void listNextFirst() {
        nextOrder -= GROUP_ORDERS;
    }

    /** Has the help give the options so far by their names alone, under a heading after all sections. */
    public void abridge(String heading) {
        sections = new HelpSections(heading, spec.options());
        spec.usageMessage().optionListHeading("").sectionMap().put(SECTION_KEY_OPTION_LIST, sections);
    }

    /** In a help that is {@linkplain #abridge abridged}, lists the options that are declared next under a heading. */
    public void startSection(String heading) {
        requireNonNull(sections).add(heading, spec.options().size());
    }

    /** Puts a text, as it is, between the description and the options. */
    public void explain(String text) {
        spec.usageMessage()
                .sectionMap()
                .put(
                        SECTION_KEY_PARAMETER_LIST_HEADING,
                        help -> "\n" + text.stripTrailing() + "\n" + help.parameterListHeading());
    }

    /** Ends the help with command lines, which follow {@code fanfold}. */
    public void examples(String... lines) {
        spec.usageMessage()
                .sectionMap()
                .put(SECTION_KEY_FOOTER, help -> "\nExamples:\n  fanfold " + String.join("\n  fanfold ", lines));
    }

    /** Declares an option without a value. */
    public Option<Boolean> flag(String declaration, String description) {
        OptionSpec.Builder builder = builder(declaration, description);
        Option<Boolean> flag = new Option<>(longName(builder), text -> true);
        builder.type(Boolean.class).arity("0").hasInitialValue(false).setter(new ISetter() {
            @Override
            public <V> V set(V value) {
                if (Boolean.TRUE.equals(value) && !flag.isGiven()) {
                    flag.add("");
                }
                return value;
            }
        });
        spec.addOption(builder.build());
        return flag;
    }

    /** Declares an option that takes one value, and may be given once. */
    public <T> Option<T> option(String declaration, Function<String, T> reader, String description) {
        return valued(builder(declaration, description), reader, false);
    }

    public Option<String> option(String declaration, String description) {
        return option(declaration, Values.TEXT, description);
    }

    /** Declares an option that takes one value each time it is given. */
    public <T> Option<T> repeated(String declaration, Function<String, T> reader, String description) {
        return valued(builder(declaration, description), reader, true);
    }

    /** Declares the next operand, which must be given. */
    public Option<String> operand(String label, String description) {
        Option<String> operand = new Option<>(label, Values.TEXT);
        addOperand(label, Integer.toString(operands++), description, (rest, self, command) -> add(operand, rest.pop()));
        return operand;
    }

    /** Declares all remaining operands, of which there may be none. */
    public Option<String> operands(String label, String description) {
        Option<String> all = new Option<>(label, Values.TEXT);
        // Taking them in runs keeps the time linear when a shell has expanded a glob.
        addOperand(label, operands + "..*", description, (rest, self, command) -> {
            do {
                add(all, rest.pop());
            } while (!rest.isEmpty() && !rest.peek().startsWith("-"));
        });
        return all;
    }

    /** Collects what the syntax does not know in {@link #unknownArguments}, and does not refuse it. */
    public void keepUnknownArguments() {
        spec.parser().unmatchedArgumentsAllowed(true);
    }

    public List<String> unknownArguments() {
        return spec.commandLine().getUnmatchedArguments();
    }

    /** Returns how many arguments an option that is written so takes up, with its value, or 0 for an unknown one. */
    public int width(String argument) {
        int equals = argument.indexOf('=');
        OptionSpec option = spec.optionsMap().get(equals < 0 ? argument : argument.substring(0, equals));
        return option == null ? 0 : equals < 0 ? 1 + option.arity().min() : 1;
    }

    /** Returns an exception for wrong usage, which points to the help. */
    public CommandException refuse(String problem) {
        return CommandException.usage(AttachedValues.reveal(problem) + "\nSee '" + name + " --help'.");
    }

    public CommandException refuseOption(String unknown) {
        String option = unknown.split("=", 2)[0];
        return refuse("Unknown option '" + option + "'."
                + Suggestions.among(spec.optionsMap().keySet(), option));
    }

    public void refuseBoth(Option<?> one, Option<?> other) {
        if (one.isGiven() && other.isGiven()) {
            throw refuse(one.name() + " and " + other.name() + " exclude each other.");
        }
    }

    public CommandSpec spec() {
        return spec;
    }

    /** Gives the options their values, and returns false if the arguments only ask for help. */
    public boolean parse(List<String> arguments) {
        List<String> words = new ArrayList<>();
        for (String argument : arguments) {
            words.add(AttachedValues.protect(argument));
        }
        try {
            return !new CommandLine(spec)
                    .parseArgs(words.toArray(new String[0]))
                    .isUsageHelpRequested();
        } catch (UnmatchedArgumentException e) {
            String argument = e.getUnmatched().get(0);
            throw e.isUnknownOption() ? refuseOption(argument) : refuse("Unexpected argument '" + argument + "'.");
        } catch (ParameterException e) {
            throw refuse(String.valueOf(e.getMessage()));
        }
    }

    public String help() {
        // Help puts the separator between an option and its value.
        return new CommandLine(spec)
                .setSeparator(" ")
                .getUsageMessage(CommandLine.Help.Ansi.OFF)
                .stripTrailing();
    }

    private OptionSpec.Builder builder(String declaration, String description) {
        List<String> words = List.of(declaration.split(" ", -1));
        int names = 0;
        while (names < words.size() && words.get(names).startsWith("-")) {
            names++;
        }
        return OptionSpec.builder(words.subList(0, names).toArray(new String[0]))
                .paramLabel(String.join(" ", words.subList(names, words.size())))
                .order(nextOrder++)
                .description(description);
    }

    private static String longName(OptionSpec.Builder builder) {
        return builder.names()[builder.names().length - 1];
    }

    private <T> Option<T> valued(OptionSpec.Builder builder, Function<String, T> reader, boolean repeatable) {
        Option<T> option = new Option<>(longName(builder), reader);
        builder.type(String.class).arity("1").parameterConsumer((rest, self, command) -> {
            if (rest.isEmpty()) {
                throw new ParameterException(
                        spec.commandLine(), option.name() + " needs a value: " + self.paramLabel() + ".");
            }
            if (option.isGiven() && !repeatable) {
                throw new ParameterException(spec.commandLine(), option.name() + " may be given only once.");
            }
            add(option, rest.pop());
        });
        spec.addOption(builder.build());
        return option;
    }

    private void addOperand(String label, String index, String description, IParameterConsumer consumer) {
        boolean single = !index.endsWith("*");
        spec.addPositional(PositionalParamSpec.builder()
                .index(index)
                .type(single ? String.class : String[].class)
                .arity(single ? "1" : "0..*")
                .required(single)
                .hideParamSyntax(true)
                .paramLabel(label)
                .description(description)
                .parameterConsumer(consumer)
                .build());
    }

    private void add(Option<?> option, String word) {
        try {
            option.add(AttachedValues.reveal(word));
        } catch (IllegalArgumentException e) {
            throw new ParameterException(spec.commandLine(), option.name() + ": " + e.getMessage(), e);
        }
    }
}
