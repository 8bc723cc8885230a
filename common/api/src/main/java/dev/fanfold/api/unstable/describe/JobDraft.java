package dev.fanfold.api.unstable.describe;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The parts of a submission that a job's options bear on. A front end fills it with what it was given, has the job
 * {@linkplain JobDescription#complete complete} it, and submits what it then holds.
 */
public final class JobDraft {
    private static final String MAIN = "";

    private final Map<String, List<String>> params;
    private final List<InputPath> inputs = new ArrayList<>();
    private final int givenInputs;
    private long maxBadRecords;

    /** A path as it was typed, and the name of its input, which is empty for the main one. */
    public record InputPath(String input, String path) {}

    public JobDraft(Map<String, List<String>> params, List<InputPath> inputs, long maxBadRecords) {
        this.params = new LinkedHashMap<>(params);
        this.inputs.addAll(inputs);
        this.givenInputs = inputs.size();
        this.maxBadRecords = maxBadRecords;
    }

    public Map<String, List<String>> params() {
        return params;
    }

    /** Returns the inputs that options have added, which go after those that were given. */
    public List<InputPath> addedInputs() {
        return List.copyOf(inputs.subList(givenInputs, inputs.size()));
    }

    public long maxBadRecords() {
        return maxBadRecords;
    }

    /** Returns the options' values, among which a named input's paths count as those of its option. */
    public Arguments arguments() {
        return new Arguments(name -> params.containsKey(name) ? params.get(name) : paths(name));
    }

    public List<String> mainInputs() {
        return paths(MAIN);
    }

    public void addMainInput(String path) {
        inputs.add(new InputPath(MAIN, path));
    }

    public void set(Option<?> option, String value) {
        params.put(option.name(), List.of(value));
    }

    public void setMaxBadRecords(long count) {
        maxBadRecords = count;
    }

    void moveToInputs(Option<?> option) {
        for (String path : params.getOrDefault(option.name(), List.of())) {
            inputs.add(new InputPath(option.name(), path));
        }
        params.remove(option.name());
    }

    private List<String> paths(String input) {
        List<String> paths = new ArrayList<>();
        for (InputPath given : inputs) {
            if (given.input().equals(input)) {
                paths.add(given.path());
            }
        }
        return paths;
    }
}
