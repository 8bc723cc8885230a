package dev.fanfold.storage.listing;

import dev.fanfold.storage.Locations;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Counts the directory entries that were not read, and keeps a few of their names for the summary. */
final class PassedOver {
    private static final int EXAMPLES = 3;

    enum Reason {
        HIDDEN("hidden name", "hidden names", " Add --hidden to read them."),
        MARKER("marker of a result", "markers of results", ""),
        RESERVED("name that starts with _ or a dot", "names that start with _ or a dot", ""),
        LINK("link", "links", " Add --follow-links to read them."),
        DEAD_LINK("broken or looping link", "broken or looping links", ""),
        ARCHIVED_LINK("link or device in an archive", "links or devices in archives", ""),
        SPECIAL("pipe, socket or device", "pipes, sockets or devices", "");

        private final String one;
        private final String several;
        private final String advice;

        Reason(String one, String several, String advice) {
            this.one = one;
            this.several = several;
            this.advice = advice;
        }
    }

    private final long[] counts = new long[Reason.values().length];
    private final Map<Reason, List<String>> examples = new EnumMap<>(Reason.class);
    private long total;

    @SuppressWarnings("EnumOrdinal") // The ordinal only indexes this object's own array.
    void add(Reason reason, String encodedName) {
        total++;
        if (counts[reason.ordinal()]++ < EXAMPLES) {
            examples.computeIfAbsent(reason, unused -> new ArrayList<>()).add(Locations.display(encodedName));
        }
    }

    long total() {
        return total;
    }

    @SuppressWarnings("EnumOrdinal")
    List<String> notes() {
        List<String> notes = new ArrayList<>();
        for (Map.Entry<Reason, List<String>> entry : examples.entrySet()) {
            Reason reason = entry.getKey();
            long count = counts[reason.ordinal()];
            notes.add("Passed over " + count + " " + (count == 1 ? reason.one : reason.several) + ": "
                    + String.join(", ", entry.getValue()) + (count > EXAMPLES ? " and more." : ".") + reason.advice);
        }
        return notes;
    }
}
