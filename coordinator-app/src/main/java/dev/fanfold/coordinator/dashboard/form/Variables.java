package dev.fanfold.coordinator.dashboard.form;

import dev.fanfold.api.unstable.describe.Option.Trait;
import dev.fanfold.protocol.RefusedException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Keeps the values of commands' variables, which may be secrets, out of a form that is filled in. */
public final class Variables {
    /** These differ so that a new value that gets lost is never taken for the earlier job's. */
    private static final String AS_BEFORE = "=(hidden, as before)";

    private static final String AS_TYPED = "=(hidden, as typed)";

    private Variables() {}

    /** Returns entries that may be shown, and moves the values that were typed into {@code typed}, by their names. */
    public static Map<String, String> hide(JobForm form, Map<String, String> entered, Map<String, String> typed) {
        Map<String, String> hidden = new HashMap<>(entered);
        for (Field field : form.fields()) {
            if (field.option().is(Trait.VARIABLE)) {
                List<String> lines = new ArrayList<>();
                for (String line : field.values(entered.get(field.name()))) {
                    lines.add(hide(line, typed));
                }
                hidden.put(field.name(), field.entry(lines));
            }
        }
        return hidden;
    }

    private static String hide(String line, Map<String, String> typed) {
        String name = name(line);
        if (name.isEmpty()) {
            return "(hidden, since it has no name)";
        }
        if (line.equals(name + AS_BEFORE)) {
            return line;
        }
        if (!line.equals(name + AS_TYPED)) {
            typed.put(name, line);
        }
        return name + AS_TYPED;
    }

    static List<String> hideEarlier(List<String> settings) {
        return settings.stream()
                .map(setting -> name(setting) + AS_BEFORE)
                .distinct()
                .toList();
    }

    /** Returns the settings that a field's lines stand for, and refuses one whose value is gone. */
    static List<String> reveal(Field field, List<String> lines, List<String> earlier, Map<String, String> typed) {
        Map<String, String> settings = new HashMap<>();
        earlier.forEach(setting -> settings.put(name(setting) + AS_BEFORE, setting));
        typed.forEach((name, setting) -> settings.put(name + AS_TYPED, setting));
        List<String> revealed = new ArrayList<>();
        for (String line : lines) {
            String setting = settings.get(line);
            if (setting == null && (line.contains(AS_BEFORE) || line.contains(AS_TYPED))) {
                throw new RefusedException(field.option() + ": The hidden value of " + name(line)
                        + " is not known any more. Type it again.");
            }
            revealed.add(setting == null ? line : setting);
        }
        return revealed;
    }

    private static String name(String setting) {
        return setting.substring(0, Math.max(0, setting.indexOf('=')));
    }
}
