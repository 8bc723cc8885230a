package dev.fanfold.jobs.join;

import dev.fanfold.api.Job;
import dev.fanfold.api.Plan;
import dev.fanfold.api.unstable.Hooks;
import dev.fanfold.api.unstable.describe.Arguments;

/**
 * Joins two tables. The last stage reads the left side in order and looks up each row's partners, so the result is the
 * same whichever way they are found: in a table of the whole right side that each task builds or, if that would be too
 * large, among what a shuffle of the keys has sent to the task.
 */
public final class Join implements Job {
    @Override
    public void define(Plan plan) {
        Sides sides = new Sides(plan, Arguments.of(plan));
        Partners partners =
                Hooks.of(plan).mayGuess() ? new HeldPartners(plan, sides) : new ShuffledPartners(plan, sides);
        sides.write(new Joiner(sides, partners));
    }
}
