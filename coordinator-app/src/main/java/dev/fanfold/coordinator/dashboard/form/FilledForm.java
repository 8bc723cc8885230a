package dev.fanfold.coordinator.dashboard.form;

import dev.fanfold.api.unstable.describe.Arguments;
import dev.fanfold.api.unstable.describe.JobDraft;
import dev.fanfold.api.unstable.describe.Option;
import dev.fanfold.api.unstable.describe.Option.Trait;
import dev.fanfold.coordinator.job.JobRequest;
import dev.fanfold.coordinator.job.SourceCompiler;
import dev.fanfold.protocol.InputSpec;
import dev.fanfold.protocol.JobSpec;
import dev.fanfold.protocol.RefusedException;
import dev.fanfold.runtime.source.JavaJobs;
import dev.fanfold.storage.Locations;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/**
 * Makes a request of what a browser sent. Refusals name options as the command line does, for a {@link Complaint} to
 * reword. The job checks its own options when it is submitted.
 */
public final class FilledForm {
    private final JobForm form;
    private final @Nullable EarlierJob earlier;
    private final Map<String, List<String>> values = new HashMap<>();
    private final Arguments given;

    /**
     * Reads the entries.
     *
     * @param earlier the job that the form was filled from
     * @param typedVariables what {@link Variables#hide} has taken out of the entries
     */
    public FilledForm(
            JobForm form,
            Map<String, String> entered,
            @Nullable EarlierJob earlier,
            Map<String, String> typedVariables) {
        this.form = form;
        this.earlier = earlier;
        for (Field field : form.fields()) {
            List<String> now = field.values(entered.get(field.name()));
            List<String> before = earlier == null ? List.of() : earlier.values(field);
            if (field.option().is(Trait.VARIABLE)) {
                now = Variables.reveal(field, now, before, typedVariables);
            } else if (now.equals(field.values(field.entry(before)))) {
                // A field cannot hold every value, such as an empty pattern, but one that was left alone keeps them.
                now = before;
            }
            values.put(field.name(), now);
        }
        given = new JobDraft(values, List.of(), 0).arguments();
    }

    /** @throws RefusedException or {@link UsageException} if an entry is wrong */
    public JobRequest request(SourceCompiler compiler) throws IOException {
        List<JobRequest.Input> inputs = inputs();
        Map<String, List<String>> params = params();
        String job = form.job();
        List<JobRequest.Attached> jars = attached(CodeOptions.JARS);
        List<JobRequest.Attached> files = attached(CodeOptions.SIDE_FILES);
        if (job.equals(JobSpec.SCRIPT_JOB)) {
            JobRequest.Attached script = attached(CodeOptions.SCRIPT).stream()
                    .findFirst()
                    .orElseThrow(() -> new RefusedException("Choose a " + CodeOptions.SCRIPT.option() + "."));
            params.put(JobSpec.SCRIPT, List.of(Objects.requireNonNull(script.name())));
            files.add(0, script);
        } else if (given.has(CodeOptions.SOURCES.option())) {
            jars.removeIf(jar -> JavaJobs.JAR.equals(jar.name()));
            SourceCompiler.Compiled compiled =
                    compiler.compile(attached(CodeOptions.SOURCES), jars, given.find(CodeOptions.CLASS));
            jars.add(0, compiled.jar());
            job = compiled.jobClass();
        } else if (form.equals(JobForm.JAVA)) {
            if (jars.isEmpty()) {
                throw new RefusedException(
                        "Choose " + CodeOptions.SOURCES.option() + " or " + CodeOptions.JARS.option() + ".");
            }
            job = given.get(CodeOptions.CLASS);
        }
        String name = given.find(CommonOptions.NAME);
        return new JobRequest(
                job,
                StringUtils.hasText(name) ? name : null,
                params,
                given.find(CommonOptions.DIRECTORY),
                inputs,
                jars,
                files,
                CommonOptions.read(given),
                CommonOptions.output(given),
                CommonOptions.tasks(given),
                CommonOptions.scheduling(given));
    }

    private Map<String, List<String>> params() {
        Map<String, List<String>> params = new TreeMap<>();
        if (form.equals(JobForm.JAVA)) {
            given.all(CodeOptions.PARAM)
                    .forEach(param -> params.computeIfAbsent(param.getKey(), name -> new ArrayList<>())
                            .add(param.getValue()));
        }
        if (earlier != null && earlier.form().equals(form)) {
            params.putAll(earlier.internalParams());
        }
        for (Option<?> option : form.own()) {
            if (option.kind() != Option.Kind.INPUT && !values(option).isEmpty()) {
                params.put(option.name(), values(option));
            }
        }
        return params;
    }

    private List<JobRequest.Input> inputs() {
        List<JobRequest.Input> inputs = new ArrayList<>();
        for (String path : values(CommonOptions.INPUTS)) {
            inputs.add(input(CommonOptions.INPUTS, InputSpec.MAIN, path));
        }
        for (Map.Entry<String, String> named : given.all(CodeOptions.NAMED_INPUT)) {
            inputs.add(input(CodeOptions.NAMED_INPUT, named.getKey(), named.getValue()));
        }
        boolean hasPath = false;
        for (Option<?> option : form.own()) {
            for (String path : values(option)) {
                if (option.kind() == Option.Kind.INPUT) {
                    inputs.add(input(option, option.name(), path));
                } else if (option.kind() == Option.Kind.PATH) {
                    requireFindable(option, path);
                    hasPath = true;
                }
            }
        }
        if (inputs.isEmpty() && !hasPath) {
            throw new RefusedException(CommonOptions.INPUTS + ": Give at least one input.");
        }
        for (Option<?> option : List.of(CommonOptions.DIRECTORY, CommonOptions.OUTPUT)) {
            values(option).forEach(path -> requireFindable(option, path));
        }
        return inputs;
    }

    private JobRequest.Input input(Option<?> option, String name, String path) {
        URI upload = earlier == null ? null : earlier.upload(name, path).orElse(null);
        if (upload == null) {
            requireFindable(option, path);
        }
        return new JobRequest.Input(name, path, upload, null);
    }

    private void requireFindable(Option<?> option, String path) {
        if (!Locations.isAbsolute(path)
                && values(CommonOptions.DIRECTORY).stream().noneMatch(Locations::isAbsolute)) {
            throw new RefusedException(option + ": The path '" + path + "' must start with / or s3://.");
        }
    }

    private List<JobRequest.Attached> attached(Field field) {
        return values(field.option()).stream()
                .map(value -> FormFile.parse(value).attached())
                .collect(Collectors.toCollection(ArrayList::new));
    }

    private List<String> values(Option<?> option) {
        return values.getOrDefault(option.name(), List.of());
    }
}
