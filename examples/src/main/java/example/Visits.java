package example;

import static dev.fanfold.api.Codec.STRING;

import dev.fanfold.api.Codec;
import dev.fanfold.api.Counter;
import dev.fanfold.api.Emitter;
import dev.fanfold.api.Group;
import dev.fanfold.api.Job;
import dev.fanfold.api.Plan;
import java.util.Iterator;

/**
 * Cuts each user's clicks into visits, and writes {@code user start seconds clicks landing-page} for each. A visit ends
 * after {@code --param gap=SECONDS} without a click.
 */
public final class Visits implements Job {
    record Click(String user, long time, String page) {}

    /** Its components' order is the order in which a user's clicks arrive. */
    record Hit(long time, String page) {}

    record Visit(String user, long start, long seconds, int clicks, String landingPage) {
        Visit extendedTo(long time) {
            return new Visit(user, start, time - start, clicks + 1, landingPage);
        }
    }

    @Override
    public void define(Plan plan) {
        long gapSeconds = Long.parseLong(plan.param("gap", "1800"));
        Counter users = plan.counter("users");
        plan.jsonLines(Click.class)
                .map(
                        STRING,
                        Codec.of(Hit.class),
                        (click, out) -> out.emit(click.user(), new Hit(click.time(), click.page())))
                .sortValues()
                .groups()
                .map(Codec.of(Visit.class), (user, out) -> {
                    users.increment();
                    cut(user, gapSeconds, out);
                })
                .write();
    }

    private static void cut(Group<String, Hit> user, long gapSeconds, Emitter<Visit> out) {
        Iterator<Hit> hits = user.values().iterator();
        Visit visit = begin(user.key(), hits.next());
        while (hits.hasNext()) {
            Hit hit = hits.next();
            if (hit.time() - (visit.start() + visit.seconds()) > gapSeconds) {
                out.emit(visit);
                visit = begin(user.key(), hit);
            } else {
                visit = visit.extendedTo(hit.time());
            }
        }
        out.emit(visit);
    }

    private static Visit begin(String user, Hit hit) {
        return new Visit(user, hit.time(), 0, 1, hit.page());
    }
}
