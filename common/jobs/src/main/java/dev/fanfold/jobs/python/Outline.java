package dev.fanfold.jobs.python;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * What the engine must know of a script.
 *
 * @param inputs how each is read, in the order in which a reducer gets their values
 */
record Outline(int shuffles, Map<String, Reads> inputs, List<String> outputs) {
    /** What a mapper gets. */
    enum Reads {
        LINES,
        ROWS,
        FILES
    }

    static Outline of(Frame frame) {
        int shuffles = 0;
        Map<String, Reads> inputs = new LinkedHashMap<>();
        List<String> outputs = new ArrayList<>();
        for (int i = 0; i < frame.count(); i++) {
            String[] line = frame.string(i).split("=", 2);
            switch (line[0]) {
                case "shuffles" -> shuffles = Integer.parseInt(line[1]);
                case "output" -> outputs.add(line[1]);
                default -> inputs.put(line[1], Reads.valueOf(line[0].toUpperCase(Locale.ROOT)));
            }
        }
        return new Outline(shuffles, inputs, outputs);
    }
}
