package dev.fanfold.coordinator.store;

import org.hibernate.dialect.Dialect;
import org.hibernate.dialect.H2Dialect;
import org.hibernate.engine.jdbc.dialect.spi.DialectResolutionInfo;
import org.hibernate.engine.jdbc.dialect.spi.DialectResolver;
import org.jspecify.annotations.Nullable;

/**
 * Tells Hibernate how long a string H2 really takes. An upsert casts each value to its column's declared length, which
 * silently cuts a longer one, and past its own idea of the limit Hibernate would make a slow LOB of every value.
 */
public final class LongTextDialects implements DialectResolver {
    /** The length to declare for every JSON column. */
    static final int MAX_CHARS = 1_000_000_000;

    @Override
    public @Nullable Dialect resolveDialect(DialectResolutionInfo database) {
        if (!database.getDatabaseName().equals("H2")) {
            return null;
        }
        return new H2Dialect(database) {
            @Override
            public int getMaxVarcharLength() {
                return MAX_CHARS;
            }
        };
    }
}
