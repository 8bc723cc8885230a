package dev.fanfold.cli.hadoop;

import dev.fanfold.api.UsageException;
import dev.fanfold.jobs.command.ChildEnvironment;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The keys given with {@code -D}, under their current names. One of Hadoop's own is honoured, a hint or refused. */
final class JobKeys {
    static final String REDUCES = "mapreduce.job.reduces";
    static final String COMPARATOR = "mapreduce.job.output.key.comparator.class";
    static final String PARTITIONER = "mapred.partitioner.class";
    static final String INPUT_FORMAT = "mapred.input.format.class";
    static final String INPUT = "mapreduce.input.fileinputformat.inputdir";
    static final String OUTPUT = "mapreduce.output.fileoutputformat.outputdir";
    static final String MIN_SPLIT = "mapreduce.input.fileinputformat.split.minsize";
    static final String COMPRESS = "mapreduce.output.fileoutputformat.compress";
    static final String CODEC = "mapreduce.output.fileoutputformat.compress.codec";
    static final String TIMEOUT = "mapreduce.task.timeout";
    static final String MAP_ATTEMPTS = "mapreduce.map.maxattempts";
    static final String REDUCE_ATTEMPTS = "mapreduce.reduce.maxattempts";
    static final String MAP_BACKUPS = "mapreduce.map.speculative";
    static final String REDUCE_BACKUPS = "mapreduce.reduce.speculative";
    static final String IGNORE_KEY = "stream.map.input.ignoreKey";
    static final String STRICT_EXIT = "stream.non.zero.exit.is.failure";

    /** Keys that the job reads for itself, each with its old name if it has one. */
    private static final List<Key> FOR_THE_JOB = List.of(
            new Key("stream.map.input.field.separator", null),
            new Key("stream.map.output.field.separator", null),
            new Key("stream.reduce.input.field.separator", null),
            new Key("stream.reduce.output.field.separator", null),
            new Key("stream.num.map.output.key.fields", null),
            new Key("stream.num.reduce.output.key.fields", null),
            new Key(IGNORE_KEY, null),
            new Key(STRICT_EXIT, null),
            new Key("num.key.fields.for.partition", null),
            new Key("mapreduce.map.output.key.field.separator", "map.output.key.field.separator"),
            new Key("mapreduce.output.textoutputformat.separator", "mapred.textoutputformat.separator"),
            new Key("mapreduce.partition.keypartitioner.options", "mapred.text.key.partitioner.options"),
            new Key("mapreduce.partition.keycomparator.options", "mapred.text.key.comparator.options"),
            new Key("mapreduce.input.lineinputformat.linespermap", "mapred.line.input.format.linespermap"),
            new Key(
                    "mapreduce.input.keyvaluelinerecordreader.key.value.separator",
                    "key.value.separator.in.input.line"));

    /** Keys that are used in translating, or that only commands read. */
    private static final List<Key> OTHERS = List.of(
            new Key(REDUCES, "mapred.reduce.tasks"),
            new Key(COMPARATOR, "mapred.output.key.comparator.class"),
            new Key(PARTITIONER, null),
            new Key(INPUT_FORMAT, null),
            new Key(INPUT, "mapred.input.dir"),
            new Key(OUTPUT, "mapred.output.dir"),
            new Key(MIN_SPLIT, "mapred.min.split.size"),
            new Key(COMPRESS, "mapred.output.compress"),
            new Key(CODEC, "mapred.output.compression.codec"),
            new Key(TIMEOUT, "mapred.task.timeout"),
            new Key(MAP_ATTEMPTS, "mapred.map.max.attempts"),
            new Key(REDUCE_ATTEMPTS, "mapred.reduce.max.attempts"),
            new Key(MAP_BACKUPS, "mapred.map.tasks.speculative.execution"),
            new Key(REDUCE_BACKUPS, "mapred.reduce.tasks.speculative.execution"),
            new Key("mapreduce.job.name", "mapred.job.name"),
            new Key("mapreduce.job.maps", "mapred.map.tasks"),
            new Key("mapreduce.job.queuename", "mapred.job.queue.name"),
            new Key("mapreduce.job.priority", "mapred.job.priority"),
            new Key("mapreduce.input.fileinputformat.input.dir.recursive", "mapred.input.dir.recursive"),
            new Key("mapreduce.input.fileinputformat.split.maxsize", "mapred.max.split.size"),
            new Key("mapreduce.output.fileoutputformat.compress.type", "mapred.output.compression.type"),
            new Key("mapreduce.map.output.compress", "mapred.compress.map.output"),
            new Key("mapreduce.map.output.compress.codec", "mapred.map.output.compression.codec"),
            new Key("mapreduce.map.memory.mb", "mapred.job.map.memory.mb"),
            new Key("mapreduce.reduce.memory.mb", "mapred.job.reduce.memory.mb"),
            new Key("mapreduce.task.io.sort.mb", "io.sort.mb"));

    /** Hadoop's keys that can change a result. Any other key is the user's own, or configures a cluster. */
    private static final Pattern HADOOPS_OWN =
            Pattern.compile("(mapred|mapreduce|stream|textinputformat|aggregate)\\..*|fs\\.default(FS|\\.name)");

    private static final Pattern RESOURCE_HINT = Pattern.compile(String.join(
            "|",
            "\\.(memory|heap|cpu|vcores|resource|ulimit|java\\.opts|jvm|ubertask|running|capacity|queue|pool)\\b",
            "\\.(sort|shuffle|merge|buffer|parallel|slowstart|speculative|replication|node-label|label)\\b",
            "\\.(log|userlog|profile|acl|tags|counters|framework|jobhistory|jobtracker|tracker|tasktracker|am)\\b",
            "\\.(split|list-status|fileoutputcommitter\\.algorithm|client|local\\.dir|tmp|tmpdir|classpath|classloader)\\b",
            "^mapred\\.create\\.symlink$|^stream\\.(jobconf\\.truncate\\.limit|memory\\.limit|joindelay\\.milli)$"));

    /** Assignments that ask for what Fanfold does anyway. */
    private static final Pattern ALREADY_SO =
            Pattern.compile("stream\\.(map|reduce)\\.(input|output)=text|fs\\.default(FS|\\.name)=file:/+");

    private final Map<String, String> values = new LinkedHashMap<>();

    private record Key(String name, @Nullable String oldName) {}

    JobKeys(List<String> assignments) {
        for (String assignment : assignments) {
            int equals = assignment.indexOf('=');
            if (equals < 1) {
                throw new UsageException("-D takes KEY=VALUE, not '" + assignment + "'.");
            }
            String name = assignment.substring(0, equals).strip();
            Key known = find(name);
            if (known == null
                    && HADOOPS_OWN.matcher(name).matches()
                    && !RESOURCE_HINT.matcher(name).find()
                    && !ALREADY_SO.matcher(assignment).matches()) {
                throw new UsageException("Fanfold cannot honour -D " + name + ". Run the job without it if you can.");
            }
            values.put(known == null ? name : known.name, assignment.substring(equals + 1));
        }
        for (String name : List.of(IGNORE_KEY, STRICT_EXIT)) {
            values.computeIfPresent(name, (same, given) -> String.valueOf(truth(name)));
        }
    }

    void put(String name, String value) {
        values.put(name, value);
    }

    @Nullable
    String get(String name) {
        return values.get(name);
    }

    @Nullable
    Long number(String name) {
        String value = values.get(name);
        if (value != null && !value.strip().matches("\\d{1,19}")) {
            throw new UsageException(name + " takes a whole number, not '" + value + "'.");
        }
        // The largest long is the usual way to write "no limit".
        return value == null ? null : (long) Double.parseDouble(value);
    }

    @Nullable
    Boolean truth(String name) {
        String value = values.get(name);
        if (value != null && !value.strip().toLowerCase(Locale.ROOT).matches("true|false")) {
            throw new UsageException(name + " takes true or false, not '" + value + "'.");
        }
        return value == null ? null : Boolean.valueOf(value.strip());
    }

    /** Adds the keys that the job reads to its parameters. */
    void addTo(Map<String, List<String>> params) {
        for (Key key : FOR_THE_JOB) {
            String value = values.get(key.name);
            if (value != null) {
                params.put(key.name, List.of(value));
            }
        }
    }

    /** Returns each key as {@code NAME=VALUE} for commands, under both names if it has two. */
    List<String> variables() {
        List<String> variables = new ArrayList<>();
        values.forEach((name, value) -> {
            variables.add(ChildEnvironment.nameFor(name) + "=" + value);
            Key known = find(name);
            if (known != null && known.oldName != null) {
                variables.add(ChildEnvironment.nameFor(known.oldName) + "=" + value);
            }
        });
        return variables;
    }

    private static @Nullable Key find(String name) {
        for (List<Key> keys : List.of(FOR_THE_JOB, OTHERS)) {
            for (Key key : keys) {
                if (name.equals(key.name) || name.equals(key.oldName)) {
                    return key;
                }
            }
        }
        return null;
    }
}
