package dev.fanfold.cli.hadoop;

import dev.fanfold.api.UsageException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The flags of a Hadoop Streaming command line, with their values in order. */
final class Flags {
    private static final Set<String> SINGLE = Set.of(
            "output",
            "mapper",
            "combiner",
            "reducer",
            "numReduceTasks",
            "partitioner",
            "inputformat",
            "outputformat",
            "io");
    private static final Set<String> REPEATED = Set.of("D", "cmdenv", "files", "archives", "cacheFile", "cacheArchive");

    /** These take every word up to the next flag, as when the shell has expanded a glob. */
    private static final Set<String> GREEDY = Set.of("input", "file");

    private final Map<String, List<String>> values = new HashMap<>();

    Flags(List<String> arguments) {
        for (int at = 0; at < arguments.size(); ) {
            String flag = arguments.get(at++);
            String name = flag.equals("-jobconf") ? "D" : flag.replaceFirst("^--?", "");
            if (!flag.startsWith("-")) {
                throw new UsageException("'" + flag + "' belongs to no flag. Put a command with spaces in quotes.");
            } else if (flag.startsWith("-D") && flag.length() > 2) {
                add("D", flag.substring(2));
            } else if (SINGLE.contains(name) || REPEATED.contains(name) || GREEDY.contains(name)) {
                if (at == arguments.size()) {
                    throw new UsageException(flag + " needs a value.");
                }
                do {
                    add(name, arguments.get(at++));
                } while (GREEDY.contains(name)
                        && at < arguments.size()
                        && !arguments.get(at).startsWith("-"));
            } else if (!name.equals("verbose")) {
                throw new UsageException("Fanfold cannot honour the flag " + flag
                        + ". 'fanfold hadoop-streaming --help' lists those that it can.");
            }
        }
    }

    List<String> all(String name) {
        return values.getOrDefault(name, List.of());
    }

    @Nullable
    String get(String name) {
        return all(name).isEmpty() ? null : all(name).get(0);
    }

    private void add(String name, String value) {
        if (SINGLE.contains(name) && !all(name).isEmpty()) {
            throw new UsageException("-" + name + " is given twice.");
        }
        values.computeIfAbsent(name, absent -> new ArrayList<>()).add(value);
    }
}
