package dev.fanfold.jobs.stream;

import dev.fanfold.api.Job;
import dev.fanfold.api.Plan;
import dev.fanfold.api.UsageException;

/** Pipes lines through a mapper, a combiner and a reducer that are any executables. */
public final class Stream implements Job {
    @Override
    public void define(Plan plan) {
        new Steps(plan, plan.flag("hadoop") ? new HadoopDialect(plan) : new PlainDialect(plan)).define();
    }

    /** Returns a parameter that counts something. Messages put {@code prefix} before its name. */
    static int count(Plan plan, String name, String prefix, int fallback) {
        if (plan.params(name).isEmpty()) {
            return fallback;
        }
        String given = plan.param(name).strip();
        if (!given.matches("0*[1-9]\\d{0,8}")) {
            throw new UsageException(prefix + name + " takes a whole number from 1 up, not '" + given + "'.");
        }
        return Integer.parseInt(given);
    }
}
