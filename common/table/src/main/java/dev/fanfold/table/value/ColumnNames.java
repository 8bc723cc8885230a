package dev.fanfold.table.value;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Finds a column in a header: as it is spelled, or else in another letter case, or else spaced in another way. */
public final class ColumnNames {
    private static final List<UnaryOperator<String>> SPELLINGS =
            List.of(String::strip, ColumnNames::withoutCase, ColumnNames::loosely);

    private ColumnNames() {}

    /** Returns the places of the names that match best, of which there should be one. */
    public static List<Integer> find(String wanted, List<String> header) {
        List<Integer> places = new ArrayList<>();
        for (int i = 0; i < SPELLINGS.size() && places.isEmpty(); i++) {
            UnaryOperator<String> spelling = SPELLINGS.get(i);
            String spelled = spelling.apply(wanted);
            for (int place = 0; place < header.size() && !spelled.isEmpty(); place++) {
                if (spelled.equals(spelling.apply(header.get(place)))) {
                    places.add(place);
                }
            }
        }
        return places;
    }

    /** Returns a header's names with a name for each field that has none, and a number after each that comes again. */
    public static List<String> distinct(List<String> header) {
        Set<String> given = new HashSet<>(header);
        Map<String, Integer> uses = new HashMap<>();
        List<String> names = new ArrayList<>();
        for (String title : header) {
            String stem = title.isBlank() ? unnamed(names.size()) : title;
            String name;
            do {
                int use = uses.getOrDefault(stem, 0) + 1;
                uses.put(stem, use);
                name = use == 1 ? stem : stem + "_" + use;
            } while (!name.equals(title) && !given.add(name));
            names.add(name);
        }
        return names;
    }

    /** Returns the name of a field, counted from 0, that the header gives none. */
    public static String unnamed(int field) {
        return "column" + (field + 1);
    }

    private static String withoutCase(String name) {
        boolean ascii = true;
        for (int i = 0; i < name.length(); i++) {
            ascii &= name.charAt(i) < 0x80;
        }
        // The normalizer takes milliseconds to load, and leaves ASCII as it is.
        String composed = ascii ? name : Normalizer.normalize(name, Normalizer.Form.NFKC);
        return composed.strip().toUpperCase(Locale.ROOT);
    }

    /** Returns what all spellings of a name have in common. */
    public static String loosely(String name) {
        StringBuilder kept = new StringBuilder();
        for (char character : withoutCase(name).toCharArray()) {
            if (character > ' ' && "_-#\uFEFF".indexOf(character) < 0) {
                kept.append(character);
            }
        }
        return kept.toString();
    }
}
