package dev.fanfold.cli.hadoop;

import dev.fanfold.api.UsageException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Paths as Hadoop takes them. */
final class PathLists {
    private static final Pattern SCHEME = Pattern.compile("([a-zA-Z][a-zA-Z0-9+.-]*):(/.*)", Pattern.DOTALL);

    private PathLists() {}

    /** Splits lists at the commas outside a glob's braces. */
    static List<String> split(List<String> lists) {
        List<String> paths = new ArrayList<>();
        for (String list : lists) {
            int depth = 0;
            int start = 0;
            for (int at = 0; at <= list.length(); at++) {
                char next = at == list.length() ? ',' : list.charAt(at);
                depth += next == '{' ? 1 : next == '}' && depth > 0 ? -1 : 0;
                if (next == ',' && (depth == 0 || at == list.length())) {
                    if (at > start) {
                        paths.add(list.substring(start, at));
                    }
                    start = at + 1;
                }
            }
        }
        return paths;
    }

    /** Returns a path or URI as Fanfold takes it. */
    static String translate(String path) {
        Matcher uri = SCHEME.matcher(path);
        if (!uri.matches()) {
            return path;
        }
        return switch (uri.group(1)) {
            case "file" -> uri.group(2).replaceFirst("^//(localhost)?(?=/)", "");
            case "s3", "s3a", "s3n" -> "s3:" + uri.group(2);
            default ->
                throw new UsageException(
                        "Fanfold reads files and S3, not " + path + ". Copy the data, or mount its file system.");
        };
    }
}
