package dev.fanfold.api.unstable.describe;

import dev.fanfold.api.UsageException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One option of a job: an immutable constant that the job lists in its {@link JobDescription} and reads through
 * {@link Arguments}. It travels as the parameter that has its long name.
 *
 * <p>An option is declared as help shows it: its names, the long one last, then the label of its value if it takes one,
 * as in {@code "-k --key KEY"}. Its help ends with a full stop. Choices and the default are added to its first sentence.
 *
 * @param <T> the type of one value
 */
public final class Option<T> {
    /** What a front end must know to ask for a value. */
    public enum Kind {
        FLAG,
        TEXT,
        /** A text that may have several lines. */
        COMMAND,
        NUMBER,
        CHOICE,
        PATH,
        /** A path that becomes the job's input of the option's name, and is then no parameter. */
        INPUT
    }

    /** What else sets an option apart. */
    public enum Trait {
        REPEATED,
        COMMA_SEPARATED,
        REQUIRED,
        /** The form folds it away. */
        RARE,
        /** Another command sets it, so no help or form shows it. */
        INTERNAL,
        /** The job draws it at random at submission, so two submissions that differ only in it ask for the same. */
        DRAWN,
        /** It has no bearing on the result of finished work, so a job may resume with another value. */
        INCIDENTAL,
        /** If the command line does not give it, it is the first operand. */
        FIRST_OPERAND,
        /** A value is {@code NAME=VALUE}, and the command line completes a bare name from its own environment. */
        VARIABLE
    }

    private final String declaration;
    private final String name;
    private final String help;
    private final Kind kind;
    private final Function<String, T> parser;
    private final List<String> choices;
    private final Set<Trait> traits;
    private final @Nullable T fallback;

    private Option(String declaration, Kind kind, Function<String, T> parser, List<String> choices, String help) {
        this.declaration = declaration;
        this.name = declaration.substring(declaration.indexOf("--") + 2).split(" ", 2)[0];
        this.help = help;
        this.kind = kind;
        this.parser = parser;
        this.choices = choices;
        this.traits = EnumSet.noneOf(Trait.class);
        this.fallback = null;
    }

    private Option(Option<T> other, Set<Trait> traits, @Nullable T fallback) {
        this.declaration = other.declaration;
        this.name = other.name;
        this.help = other.help;
        this.kind = other.kind;
        this.parser = other.parser;
        this.choices = other.choices;
        this.traits = traits;
        this.fallback = fallback;
    }

    public static Option<Boolean> flag(String declaration, String help) {
        return new Option<>(declaration, Kind.FLAG, Parsers::truth, List.of(), help).orElse(false);
    }

    public static Option<String> text(String declaration, String help) {
        return parsed(declaration, text -> text, help);
    }

    /**
     * Returns an option with a type of its own. The parser runs at submission too, on the coordinator, so it must be
     * quick and touch nothing. It refuses a value with a {@link UsageException} or an {@link IllegalArgumentException},
     * whose message is shown after the option's name.
     */
    public static <T> Option<T> parsed(String declaration, Function<String, T> parser, String help) {
        return new Option<>(declaration, Kind.TEXT, parser, List.of(), help);
    }

    /** Returns an option for shell code, which may not be blank. */
    public static Option<String> command(String declaration, String help) {
        return new Option<>(declaration, Kind.COMMAND, Parsers::command, List.of(), help);
    }

    /** Returns an option for a whole number from {@code min} up. */
    public static Option<Long> count(String declaration, long min, String help) {
        return new Option<>(
                declaration, Kind.NUMBER, text -> Parsers.wholeNumber(text, min, Long.MAX_VALUE), List.of(), help);
    }

    /** Returns an option for an int from 1 up. */
    public static Option<Integer> positive(String declaration, String help) {
        return new Option<>(
                declaration,
                Kind.NUMBER,
                text -> (int) Parsers.wholeNumber(text, 1, Integer.MAX_VALUE),
                List.of(),
                help);
    }

    /** Returns an option for one character. A tab may be written {@code tab} or {@code \t}. */
    public static Option<Character> character(String declaration, String help) {
        return parsed(declaration, Parsers::character, help);
    }

    public static <E extends Enum<E>> Option<E> choice(String declaration, E[] choices, String help) {
        List<E> all = List.of(choices);
        return new Option<>(declaration, Kind.CHOICE, text -> Parsers.oneOf(text, all), Parsers.spellings(all), help);
    }

    /** Returns an option for one column's name, in which a comma is no separator. */
    public static Option<String> column(String declaration, String help) {
        return parsed(declaration, Parsers::column, help);
    }

    /** Returns an option for {@linkplain #commaSeparated lists} of columns. */
    public static Option<String> columns(String declaration, String help) {
        return column(declaration, help).commaSeparated();
    }

    public static Option<String> path(String declaration, String help) {
        return new Option<>(declaration, Kind.PATH, Parsers::path, List.of(), help);
    }

    /** Returns a repeatable option for the paths of a second input, which the job reads as {@code plan.input(name())}. */
    public static Option<String> input(String declaration, String help) {
        return new Option<>(declaration, Kind.INPUT, Parsers::path, List.of(), help).repeated();
    }

    public Option<T> repeated() {
        return with(Trait.REPEATED);
    }

    /** Returns this option, repeatable and with several values between commas. {@code \,} is a comma in a value. */
    public Option<T> commaSeparated() {
        return repeated().with(Trait.COMMA_SEPARATED);
    }

    public Option<T> required() {
        return with(Trait.REQUIRED);
    }

    public Option<T> rare() {
        return with(Trait.RARE);
    }

    public Option<T> with(Trait trait) {
        Set<Trait> more = EnumSet.of(trait);
        more.addAll(traits);
        return new Option<>(this, more, fallback);
    }

    /** Returns this option with a default. */
    public Option<T> orElse(T value) {
        return new Option<>(this, traits, value);
    }

    public String declaration() {
        return declaration;
    }

    /** Returns the long name without its dashes, which is the parameter's. */
    public String name() {
        return name;
    }

    public Kind kind() {
        return kind;
    }

    public boolean is(Trait trait) {
        return traits.contains(trait);
    }

    /** Returns the values of a {@link Kind#CHOICE} as they are typed, and for any other kind none. */
    public List<String> choices() {
        return choices;
    }

    /** Returns the default as it would be typed, or null if there is none or this is a flag. */
    public @Nullable String defaultText() {
        return fallback == null || kind == Kind.FLAG ? null : Parsers.spelling(fallback);
    }

    public String help() {
        int end = (help + " ").indexOf(". ");
        String usual = defaultText();
        return help.substring(0, end)
                + (choices.isEmpty() ? "" : ": " + Parsers.alternatives(choices))
                + (usual == null ? "" : " (" + usual + ")")
                + help.substring(end);
    }

    /** Returns the name as messages give it. */
    @Override
    public String toString() {
        return is(Trait.INTERNAL) ? name : "--" + name;
    }

    @Nullable
    T fallback() {
        return fallback;
    }

    List<T> parse(List<String> texts) {
        List<T> values = new ArrayList<>();
        try {
            for (String text : texts) {
                for (String item : is(Trait.COMMA_SEPARATED) ? Parsers.items(text) : List.of(text)) {
                    values.add(parser.apply(item));
                }
            }
        } catch (IllegalArgumentException | UsageException e) {
            throw new UsageException(this + ": " + e.getMessage());
        }
        return values;
    }

    UsageException missing() {
        return new UsageException("The job needs " + declaration.substring(declaration.indexOf("--")) + ".");
    }
}
