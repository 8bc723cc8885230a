package dev.fanfold.engine.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanfold.engine.flow.JobDefinition;
import dev.fanfold.engine.flow.Origin;
import dev.fanfold.engine.flow.Stage;
import dev.fanfold.engine.input.Reading;
import dev.fanfold.engine.shuffle.Partitioning;
import dev.fanfold.protocol.JobSpec;
import dev.fanfold.protocol.RefusedException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Refuses a submission that does not fit its job, or whose options are out of range. */
final class SpecCheck {
    private SpecCheck() {}

    static void check(JobSpec spec, JobDefinition job) {
        Set<String> read = new TreeSet<>(job.wholeInputs());
        boolean parses = false;
        for (Stage stage : job.stages()) {
            if (stage.origin() instanceof Origin.FromFiles origin) {
                read.add(origin.input());
                parses |= origin.reading() instanceof Reading.Parsed;
            }
        }
        Set<String> given = new TreeSet<>();
        spec.inputs().forEach(input -> given.add(input.input()));
        for (String name : read) {
            require(
                    given.contains(name),
                    name.isEmpty()
                            ? "The job needs an input: a file, a directory, a quoted glob, or - for standard input."
                            : "The job needs the input '" + name + "'. Add --input " + name + "=PATH.");
        }
        for (String name : given) {
            String unread = name.isEmpty() ? "paths that have no name" : "an input called '" + name + "'";
            require(read.contains(name), "The job does not read " + unread + ". It reads " + describe(read) + ".");
        }
        Integer reducers = spec.parallelism().reducers();
        require(
                reducers == null || (reducers >= 1 && reducers <= Partitioning.MAX_PARTITIONS),
                "--reducers takes a number from 1 to " + Partitioning.MAX_PARTITIONS + ".");
        Long splitBytes = spec.parallelism().splitBytes();
        require(splitBytes == null || splitBytes >= 1, "--split-size must be at least 1 byte.");
        require(spec.read().maxRecordBytes() >= 1, "--max-record-size must be at least 1 byte.");
        boolean converts = !charset(spec.read().encoding()).equals(UTF_8);
        String asStored = spec.job() + " takes files as they are stored, so ";
        require(parses || !converts, asStored + "--encoding would have no effect. Leave it out.");
        require(parses || !spec.read().skipsDamaged(), asStored + "--skip-damaged would have no effect. Leave it out.");
    }

    private static Charset charset(String name) {
        try {
            return Charset.forName(name);
        } catch (IllegalArgumentException e) {
            throw new RefusedException("There is no encoding called '" + name
                    + "'. Common ones are UTF-8, UTF-16LE, windows-1252 and ISO-8859-1.");
        }
    }

    private static String describe(Set<String> inputs) {
        List<String> forms = new ArrayList<>();
        inputs.forEach(name -> forms.add(name.isEmpty() ? "plain paths" : "--input " + name + "=PATH"));
        return String.join(" and ", forms);
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new RefusedException(otherwise);
        }
    }
}
