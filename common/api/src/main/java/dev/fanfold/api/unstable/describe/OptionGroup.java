package dev.fanfold.api.unstable.describe;

import java.util.List;

/** Options that several jobs share. Help shows them under their title after the job's own, and the form folds them away. */
public record OptionGroup(String title, List<Option<?>> options) {
    public static OptionGroup of(String title, Option<?>... options) {
        return new OptionGroup(title, List.of(options));
    }
}
