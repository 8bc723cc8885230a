package dev.fanfold.system.jobs;

import dev.fanfold.api.Job;
import dev.fanfold.api.Plan;
import dev.fanfold.api.unstable.describe.InstalledJobs;

/** The built-in dedupe, following {@link Cues}. */
public final class CuedDedupe implements Job {
    @Override
    public void define(Plan plan) {
        Cues.follow(plan);
        InstalledJobs.find("dedupe").newJob().define(plan);
    }
}
