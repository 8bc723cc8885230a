package dev.fanfold.coordinator.dashboard.form;

import static dev.fanfold.coordinator.dashboard.form.Field.choice;
import static dev.fanfold.coordinator.dashboard.form.Field.flag;
import static dev.fanfold.coordinator.dashboard.form.Field.lines;
import static dev.fanfold.coordinator.dashboard.form.Field.script;
import static dev.fanfold.coordinator.dashboard.form.Field.text;

import dev.fanfold.coordinator.TypedLocations;
import dev.fanfold.coordinator.job.JobRequest;
import dev.fanfold.protocol.RefusedException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A built-in job and its commonest options. The job itself checks their values, when it is planned. */
public record JobForm(String job, String summary, List<Field> fields) {
    public static final List<JobForm> ALL = List.of(
            new JobForm("wordcount", "How often each word occurs", List.of()),
            new JobForm("index", "The files that hold each word", List.of()),
            new JobForm(
                    "sort",
                    "Lines in order",
                    List.of(
                            lines("key", "Keys", "One on each line, such as 2,2n. Without any, the whole line."),
                            text("field-separator", "Field separator", "One character. Without it, blanks."),
                            flag("numeric-sort", "Compare as numbers"),
                            flag("reverse", "Reverse the order"),
                            flag("unique", "Keep one line for each key"),
                            flag("stable", "Keep equal keys in input order"))),
            new JobForm(
                    "grep",
                    "Lines that match a pattern",
                    List.of(
                            lines("regexp", "Patterns", "Extended regular expressions, one on each line."),
                            flag("fixed-strings", "Patterns are plain text"),
                            flag("ignore-case", "Ignore letter case"),
                            flag("invert-match", "Keep the lines that do not match"),
                            flag("with-filename", "Start lines with the file's name"))),
            new JobForm(
                    "groupby",
                    "Totals for groups of CSV or JSON rows",
                    List.of(
                            text("by", "Group by", "Columns, separated by commas."),
                            lines("sum", "Sum of", "A column on each line, here and below."),
                            lines("mean", "Mean of", ""),
                            lines("min", "Minimum of", ""),
                            lines("max", "Maximum of", ""),
                            lines("distinct", "Distinct values in", ""),
                            text("top", "Largest groups only", "How many to keep."),
                            choice("output-format", "Result format", "csv", "tsv", "jsonl"),
                            flag("count", "Count the rows"),
                            flag("no-header", "The input has no header"))),
            new JobForm(
                    "checksum",
                    "A digest of each file",
                    List.of(
                            choice("algorithm", "Algorithm", "md5", "sha1", "sha256", "sha512"),
                            text("root", "Root", "Names in the result are relative to this directory."))),
            new JobForm(
                    "stream",
                    "Map and reduce with shell commands",
                    List.of(
                            script("mapper", "Mapper", "Reads input lines, and prints a key, a tab and a value."),
                            script("reducer", "Reducer", "Reads lines sorted by key. Without it, the job only maps."),
                            script("combiner", "Combiner", "Shrinks a mapper's output before the shuffle."),
                            flag("header", "Give each mapper its file's first line"))),
            new JobForm(
                    "each",
                    "A shell command for each file",
                    List.of(script("command", "Command", "{} stands for the file."))));

    public static Optional<JobForm> of(String job) {
        return ALL.stream().filter(form -> form.job.equals(job)).findFirst();
    }

    public List<Field> flags() {
        return fields.stream().filter(field -> field.kind() == Field.Kind.FLAG).toList();
    }

    public List<Field> valueFields() {
        return fields.stream().filter(field -> field.kind() != Field.Kind.FLAG).toList();
    }

    /**
     * Reads what a browser sent: this job's fields, and those that every job has.
     *
     * @throws RefusedException if there is no input, a path is relative, or a number is none
     */
    public JobRequest request(Map<String, String> entered) {
        Map<String, List<String>> params = new TreeMap<>();
        for (Field field : fields) {
            List<String> values = field.values(entered.get(field.name()));
            if (!values.isEmpty()) {
                params.put(field.name(), values);
            }
        }
        List<String> inputs = entered.getOrDefault("inputs", "")
                .lines()
                .filter(line -> !line.isBlank())
                .map(String::strip)
                .toList();
        if (inputs.isEmpty()) {
            throw new RefusedException("Give at least one input.");
        }
        String output = stripped(entered.get("output"));
        inputs.forEach(JobForm::requireAbsolute);
        if (output != null) {
            requireAbsolute(output);
        }
        return new JobRequest(
                job,
                stripped(entered.get("name")),
                params,
                null,
                inputs.stream()
                        .map(path -> new JobRequest.Input(null, path, null, null))
                        .toList(),
                null,
                null,
                null,
                output == null ? null : new JobRequest.Output(output, entered.containsKey("overwrite"), null, null),
                new JobRequest.Tasks(number("Reducers", entered.get("reducers")), null, null),
                new JobRequest.Scheduling(null, null, null, number("Priority", entered.get("priority"))));
    }

    private static void requireAbsolute(String path) {
        if (!TypedLocations.isAbsolute(path)) {
            throw new RefusedException(
                    "The path '" + path + "' must start with / or s3://, since a browser has no working directory.");
        }
    }

    private static @Nullable String stripped(@Nullable String text) {
        return text == null || text.isBlank() ? null : text.strip();
    }

    private static @Nullable Integer number(String label, @Nullable String text) {
        String digits = stripped(text);
        try {
            return digits == null ? null : Integer.valueOf(digits);
        } catch (NumberFormatException e) {
            throw new RefusedException(label + " must be a whole number of at most nine digits, not '" + digits + "'.");
        }
    }
}
