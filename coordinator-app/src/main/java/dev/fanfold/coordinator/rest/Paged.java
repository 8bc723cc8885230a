package dev.fanfold.coordinator.rest;

import dev.fanfold.protocol.RefusedException;
import dev.fanfold.scheduler.status.Page;
import java.util.List;
import java.util.function.LongFunction;

/**
 * One page of a list.
 *
 * @param page from 0
 * @param total how many items all pages have
 */
record Paged<T>(List<T> items, int page, int size, long total) {
    static final int MAX_SIZE = 1000;

    static <T> Paged<T> fetch(int page, int size, LongFunction<Page<T>> fromOffset) {
        if (page < 0 || size < 1 || size > MAX_SIZE) {
            throw new RefusedException("'page' counts from 0, and 'size' is from 1 to " + MAX_SIZE + ".");
        }
        Page<T> found = fromOffset.apply((long) page * size);
        return new Paged<>(found.items(), page, size, found.total());
    }
}
