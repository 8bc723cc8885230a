package example;

import static dev.fanfold.api.Codec.LONG;
import static dev.fanfold.api.Codec.STRING;

import dev.fanfold.api.Job;
import dev.fanfold.api.Pairs;
import dev.fanfold.api.Plan;

/** Joins events with their users, and sums the bytes of each kind of subscription. */
public final class BytesByPlan implements Job {
    record Event(String user, long bytes) {}

    record User(String user, String plan) {}

    @Override
    public void define(Plan plan) {
        Pairs<String, Long> events = plan.input("events")
                .csv(Event.class)
                .map(STRING, LONG, (event, out) -> out.emit(event.user(), event.bytes()));
        Pairs<String, String> users = plan.input("users")
                .csv(User.class)
                .map(STRING, STRING, (user, out) -> out.emit(user.user(), user.plan()));
        events.join(users)
                .mapToLong(STRING, (match, out) -> out.emit(match.right(), match.left()))
                .combine(Long::sum)
                .write();
    }
}
