package dev.fanfold.coordinator.dashboard.form;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.util.StringUtils;

/**
 * A text for the command line, reworded for a form: "add --ragged" becomes "tick “Ragged”".
 *
 * @param named the fields that it speaks of
 */
public record Wording(String text, Set<Field> named) {
    /** The user's own text, which stays as it is. An apostrophe inside a word neither opens nor closes it. */
    static final String QUOTED = "(?<!\\w)'(?<quoted>.*?)'(?!\\w)";

    private static final Pattern MENTION = Pattern.compile(QUOTED
            + "|(?<![^\\s(])(?<add>[Aa]dd )?(?<flag>--?[a-z][a-z-]*+|-[A-Z])(?![\\w=/])"
            + "(?<placeholder> [A-Z][A-Z=:]*+(?:,\\.\\.\\.)?(?![\\w-]))?(?= (?<next>\\S*[^\\s.,;)])|)");

    static Wording of(String text, JobForm form) {
        return of(text, form, false);
    }

    /** Rewords only advice, since the rest may quote the user's own programs and their options. */
    public static String ofAdvice(String text, JobForm form) {
        return of(text, form, true).text();
    }

    private static Wording of(String text, JobForm form, boolean onlyAdvice) {
        Set<Field> named = new LinkedHashSet<>();
        Matcher mention = MENTION.matcher(text);
        StringBuilder reworded = new StringBuilder();
        while (mention.find()) {
            field(mention, form)
                    .filter(field -> !onlyAdvice || mention.group("add") != null)
                    .ifPresent(field -> {
                        named.add(field);
                        mention.appendReplacement(reworded, Matcher.quoteReplacement(phrase(mention, field)));
                    });
        }
        return new Wording(mention.appendTail(reworded).toString(), named);
    }

    private static Optional<Field> field(Matcher mention, JobForm form) {
        String flag = mention.group("flag");
        // A short flag may well be a command's, unless it is given as advice.
        if (flag == null
                || !(flag.startsWith("--") || mention.group("add") != null || mention.group("placeholder") != null)) {
            return Optional.empty();
        }
        return form.fields().stream()
                .filter(field ->
                        List.of(field.option().declaration().split(" ", -1)).contains(flag))
                .findFirst();
    }

    private static String phrase(Matcher mention, Field field) {
        String label = "“" + field.label() + "”";
        String next = mention.group("next");
        boolean isFlag = field.control() == Field.Control.FLAG;
        boolean hasValue = !isFlag
                && next != null
                && mention.group("placeholder") == null
                && (field.option().choices().contains(next) || next.matches("'.*|.*[\\d=/].*"));
        String add = mention.group("add");
        if (add == null) {
            return hasValue ? label + " set to" : label;
        }
        String advice = isFlag ? "tick " + label : hasValue ? "set " + label + " to" : "fill in " + label;
        return add.startsWith("A") ? StringUtils.capitalize(advice) : advice;
    }
}
