package dev.fanfold.api.unstable.describe;

import dev.fanfold.api.Plan;
import dev.fanfold.api.UsageException;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The values of a job's options, alike at submission and in a task. Each call parses anew, so read them while the job is
 * defined. A wrong value is a {@link UsageException} that names its option.
 */
public final class Arguments {
    private final Function<String, List<String>> params;

    Arguments(Function<String, List<String>> params) {
        this.params = params;
    }

    public static Arguments of(Plan plan) {
        return new Arguments(plan::params);
    }

    /** Returns whether an option is given. A flag that is given as false is not. */
    public boolean has(Option<?> option) {
        return option.kind() == Option.Kind.FLAG
                ? get(option).equals(true)
                : !params.apply(option.name()).isEmpty();
    }

    /** Returns the value or else the default, and refuses the job if there is neither. */
    public <T> T get(Option<T> option) {
        T value = find(option);
        if (value == null) {
            throw option.missing();
        }
        return value;
    }

    /** Returns the value, or else the default, or else null. */
    public <T> @Nullable T find(Option<T> option) {
        List<T> values = all(option);
        return values.isEmpty() ? option.fallback() : values.get(values.size() - 1);
    }

    /** Returns the values that are given, in order. */
    public <T> List<T> all(Option<T> option) {
        List<T> values = option.parse(params.apply(option.name()));
        if (values.isEmpty() && option.is(Option.Trait.REQUIRED)) {
            throw option.missing();
        }
        return values;
    }

    public void refuseBoth(Option<?> one, Option<?> other) {
        if (has(one) && has(other)) {
            throw new UsageException(one + " and " + other + " exclude each other.");
        }
    }
}
