package dev.fanfold.coordinator.store;

import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.mvstore.MVStore;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * Forces H2's commits to disk, which H2 by itself writes late and never syncs. Its {@code CHECKPOINT SYNC} falls short:
 * when the background writer has just picked a commit up, it syncs and returns without waiting for that write.
 */
final class H2File {
    private H2File() {}

    /** Returns once all that was committed before the call would survive a power cut. */
    static void sync(JdbcTemplate jdbc) {
        MVStore store = storeOf(jdbc);
        store.commit();
        // This runs its argument only after the writes that are under way.
        store.executeFilestoreOperation(store::sync);
    }

    static MVStore storeOf(JdbcTemplate jdbc) {
        return jdbc.execute((ConnectionCallback<MVStore>) connection -> ((SessionLocal)
                        connection.unwrap(JdbcConnection.class).getSession())
                .getDatabase()
                .getStore()
                .getMvStore());
    }
}
