package dev.fanfold.system.jobs;

import dev.fanfold.api.Codec;
import dev.fanfold.api.Job;
import dev.fanfold.api.Plan;
import java.util.concurrent.ThreadLocalRandom;

/** Writes every line once, through a shuffle whose keys are different in every attempt. */
public final class Scatter implements Job {
    @Override
    public void define(Plan plan) {
        Cues.follow(plan);
        plan.lines()
                .map(
                        Codec.LONG,
                        Codec.STRING,
                        (line, out) -> out.emit(ThreadLocalRandom.current().nextLong(), line))
                .entries()
                .map(Codec.STRING, (entry, out) -> out.emit(entry.value()))
                .write();
    }
}
