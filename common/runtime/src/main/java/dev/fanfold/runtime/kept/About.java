package dev.fanfold.runtime.kept;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfold.api.unstable.describe.Option;
import dev.fanfold.engine.task.Digest;
import dev.fanfold.protocol.Attachment;
import dev.fanfold.protocol.InputSpec;
import dev.fanfold.protocol.JobSpec;
import dev.fanfold.protocol.OutputSpec;
import dev.fanfold.protocol.ReadOptions;
import dev.fanfold.runtime.JobArguments;
import dev.fanfold.storage.Locations;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What a run of a job was. It is stored as a line for its format, a line for each fact, and a digest of those. Options are
 * there only as digests, since they may hold secrets.
 */
final class About {
    static final String FILE = "about";

    private static final String FORMAT = "fanfold-kept 1";
    private static final String JOB = "job";
    private static final String PLACE = "place";
    private static final String INPUTS = "inputs";
    private static final String RESUMED = "resumed";

    /** Starts a fact that two runs must share if one is to use the other's work. The rest is what messages call it. */
    private static final String SAME = "same ";

    private static final String SHIPPED = SAME + "the file ";
    private static final String DRAWN = "drawn ";

    private final Map<String, String> facts = new TreeMap<>();

    private About() {}

    About(JobSpec spec) {
        OutputSpec output = spec.output();
        facts.put(JOB, spec.job());
        facts.put(PLACE, Locations.display(output == null ? spec.workingDirectory() : output.directory()));
        facts.put(RESUMED, Boolean.toString(spec.policy().resume() != null));
        Digest inputs = new Digest();
        spec.inputs().forEach(input -> inputs.add(input.input()).add(input.path()));
        facts.put(INPUTS, inputs.toHex());

        same("the job", spec.job());
        same("the release of Fanfold", About.class.getPackage().getImplementationVersion());
        addParams(spec);
        for (Attachment jar : spec.jars()) {
            facts.put(SHIPPED + jar.name(), spec.jars().indexOf(jar) + " " + jar.sha256());
        }
        for (Attachment file : spec.files()) {
            facts.merge(SHIPPED + file.name(), file.sha256(), String::concat);
        }
        ReadOptions read = spec.read();
        same("--hidden", read.hidden());
        same("--encoding", read.encoding());
        same("--max-record-size", read.maxRecordBytes());
        same("--skip-damaged", read.skipsDamaged());
        same("--compress", output == null ? null : output.compression());
        same("--part-size", output == null ? null : output.partBytes());
        same("--reducers", spec.parallelism().reducers());
        same("--split-size", spec.parallelism().splitBytes());
        same("--no-split", spec.parallelism().noSplit());
    }

    private void addParams(JobSpec spec) {
        Set<String> drawn = JobArguments.paramsThatAre(Option.Trait.DRAWN, spec);
        Set<String> incidental = JobArguments.paramsThatAre(Option.Trait.INCIDENTAL, spec);
        for (Map.Entry<String, List<String>> param : spec.params().entrySet()) {
            String name = param.getKey();
            if (drawn.contains(name)) {
                facts.put(DRAWN + name, String.join(",", param.getValue()));
            } else if (!incidental.contains(name)) {
                Digest values = new Digest();
                param.getValue().forEach(values::add);
                facts.put(SAME + (spec.jars().isEmpty() ? "the option --" : "the parameter ") + name, values.toHex());
            }
        }
        // Some jobs differ by which inputs they have.
        for (InputSpec input : spec.inputs()) {
            same("whether --" + input.input() + " is given", true);
        }
    }

    private void same(String what, @Nullable Object value) {
        facts.put(SAME + what, String.valueOf(value));
    }

    /** Returns null if the bytes are damaged or of another format. */
    static @Nullable About parse(byte[] stored) {
        About about = new About();
        try {
            for (String line : new String(stored, UTF_8).split("\n", -1)) {
                int equals = line.indexOf('\t');
                if (equals > 0) {
                    about.facts.put(decode(line.substring(0, equals)), decode(line.substring(equals + 1)));
                }
            }
        } catch (IllegalArgumentException | IndexOutOfBoundsException damaged) {
            return null;
        }
        return Arrays.equals(about.toBytes(), stored) ? about : null;
    }

    byte[] toBytes() {
        StringBuilder text = new StringBuilder(FORMAT).append('\n');
        facts.forEach((name, value) ->
                text.append(encode(name)).append('\t').append(encode(value)).append('\n'));
        return (text + new Digest().add(text.toString()).toHex() + "\n").getBytes(UTF_8);
    }

    private static String encode(String text) {
        return Locations.encode(text.getBytes(UTF_8));
    }

    private static String decode(String text) {
        return new String(Locations.decode(text), UTF_8);
    }

    String job() {
        return facts.getOrDefault(JOB, "");
    }

    /** Returns the output, or else the directory where the job was started. */
    String place() {
        return facts.getOrDefault(PLACE, "");
    }

    boolean resumed() {
        return Boolean.parseBoolean(facts.get(RESUMED));
    }

    boolean namesSameInputs(About other) {
        return Objects.equals(facts.get(INPUTS), other.facts.get(INPUTS));
    }

    /** Returns the values that the job drew at submission, by their options' names. */
    Map<String, List<String>> drawn() {
        Map<String, List<String>> drawn = new TreeMap<>();
        facts.forEach((name, value) -> {
            if (name.startsWith(DRAWN)) {
                drawn.put(name.substring(DRAWN.length()), List.of(value));
            }
        });
        return drawn;
    }

    /** Returns what keeps one run from using the other's work, as messages call it. */
    List<String> differences(About other, boolean anyFiles) {
        Set<String> names = new TreeSet<>(facts.keySet());
        names.addAll(other.facts.keySet());
        List<String> differences = new ArrayList<>();
        for (String name : names) {
            if (name.startsWith(SAME)
                    && !(anyFiles && name.startsWith(SHIPPED))
                    && !Objects.equals(facts.get(name), other.facts.get(name))) {
                differences.add(name.substring(SAME.length()));
            }
        }
        return differences;
    }
}
