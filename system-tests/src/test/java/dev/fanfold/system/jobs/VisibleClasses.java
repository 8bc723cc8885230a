package dev.fanfold.system.jobs;

import dev.fanfold.api.Job;
import dev.fanfold.api.Plan;

/** Writes those of its input's lines that name a class which the job can load. */
public final class VisibleClasses implements Job {
    @Override
    public void define(Plan plan) {
        plan.lines().filter(VisibleClasses::isVisible).write();
    }

    private static boolean isVisible(String name) {
        try {
            Class.forName(name, false, Thread.currentThread().getContextClassLoader());
            return true;
        } catch (ClassNotFoundException hidden) {
            return false;
        }
    }
}
