package dev.fanfold.jobs.command;

import dev.fanfold.api.InputFile;
import dev.fanfold.api.Split;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The input of one run of a command.
 *
 * @param place what a failure says that the command was reading
 * @param variables what the command is told about it
 * @param writer is null if there is none
 */
public record Feed(
        String place,
        Map<String, String> variables,
        @Nullable Writer writer) {
    /** Writes a command's standard input, on a thread of its own. Once the command stops reading, writes are dropped. */
    @FunctionalInterface
    public interface Writer {
        void writeTo(OutputStream stdin) throws IOException;
    }

    public static Feed of(InputFile file, @Nullable Writer writer) {
        return new Feed(file.name().toString(), describe(file), writer);
    }

    public static Feed of(Split split, Writer writer) {
        Map<String, String> variables = describe(split.file());
        ChildEnvironment.put(variables, split.start(), "mapreduce_map_input_start", "map_input_start");
        String place = split.file().name().toString();
        if (split.end() != Long.MAX_VALUE) {
            long length = split.end() - split.start();
            ChildEnvironment.put(variables, length, "mapreduce_map_input_length", "map_input_length");
            place += ", bytes " + split.start() + "-" + split.end();
        }
        return new Feed(place, variables, writer);
    }

    /** Hadoop's URIs are not percent-encoded, and scripts compare their last segment with a file's name. */
    private static Map<String, String> describe(InputFile file) {
        URI location = file.location();
        String authority = location.getAuthority() == null ? "" : "//" + location.getAuthority();
        String uri = location.getScheme() + ":" + authority + location.getPath();
        Map<String, String> variables = new LinkedHashMap<>();
        ChildEnvironment.put(variables, uri, "mapreduce_map_input_file", "map_input_file");
        return variables;
    }
}
