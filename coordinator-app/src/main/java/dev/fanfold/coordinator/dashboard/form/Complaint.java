package dev.fanfold.coordinator.dashboard.form;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Why a job was refused or has failed, in the words of its form.
 *
 * @param fields those that hold the cause or the cure
 */
public record Complaint(String message, List<Field> fields) {
    private static final Pattern QUOTED = Pattern.compile(Wording.QUOTED);

    /** Marks the fields that a message names and, unless it starts with one, those whose values it is about. */
    public static Complaint of(String message, JobForm form, Map<String, String> entered) {
        Wording wording = Wording.of(message, form);
        Set<Field> fields = new LinkedHashSet<>();
        if (!message.startsWith("--")) {
            for (Field field : form.fields()) {
                if (field.values(entered.get(field.name())).stream()
                        .anyMatch(value -> isAbout(message, field, value))) {
                    fields.add(field);
                }
            }
        }
        fields.addAll(wording.named());
        return new Complaint(wording.text(), List.copyOf(fields));
    }

    public Set<String> marked() {
        return fields.stream().map(Field::name).collect(Collectors.toSet());
    }

    private static boolean isAbout(String message, Field field, String value) {
        if (field.isUpload()) {
            return occurs("(?<![\\w.-])", FormFile.parse(value).name(), "(?![\\w-])", message);
        }
        if (field.isPath() || field.equals(CodeOptions.NAMED_INPUTS)) {
            // A path that starts a message is only where the trouble lies.
            String path = field.isPath() ? value : value.substring(value.indexOf('=') + 1);
            return occurs("[ ']", path.replaceFirst("(?<=.)/$", ""), "/?([ ']|\\.?$)", message);
        }
        // Later quotations list what would have been right.
        Matcher first = QUOTED.matcher(message);
        return field.control() != Field.Control.FLAG
                && first.find()
                && !first.group("quoted").isEmpty()
                && occurs("(?<!\\w)", first.group("quoted"), "(?!\\w)", value);
    }

    private static boolean occurs(String before, String literal, String after, String text) {
        return text.contains(literal)
                && Pattern.compile(before + Pattern.quote(literal) + after)
                        .matcher(text)
                        .find();
    }
}
