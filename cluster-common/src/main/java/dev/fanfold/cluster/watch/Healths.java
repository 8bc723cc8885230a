package dev.fanfold.cluster.watch;

import java.util.Optional;
import org.springframework.boot.health.contributor.Health;

/** Builds health reports. */
public final class Healths {
    private Healths() {}

    /** Returns UP if there is no problem, and otherwise DOWN with it. */
    public static Health of(Optional<String> problem) {
        return problem.map(text -> Health.down().withDetail("problem", text))
                .orElseGet(Health::up)
                .build();
    }
}
