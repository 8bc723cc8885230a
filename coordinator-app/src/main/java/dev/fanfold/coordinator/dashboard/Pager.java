package dev.fanfold.coordinator.dashboard;

import dev.fanfold.runtime.Units;
import dev.fanfold.scheduler.status.Page;
import java.util.List;
import java.util.function.LongFunction;
import org.springframework.web.servlet.support.ServletUriComponentsBuilder;

/**
 * One page of a list, and the way to the others.
 *
 * @param number from 1
 */
public record Pager<T>(List<T> items, int number, int size, long total) {
    /** Reads a page by its offset. A list may shrink under its reader, so a page past the end means the last. */
    static <T> Pager<T> read(int wanted, int size, LongFunction<Page<T>> source) {
        int number = Math.max(1, wanted);
        Page<T> page = source.apply((number - 1L) * size);
        Pager<T> pager = new Pager<>(page.items(), number, size, page.total());
        return number > pager.last() ? read(pager.last(), size, source) : pager;
    }

    static <T> Pager<T> of(int wanted, int size, List<T> all) {
        return read(
                wanted,
                size,
                offset -> new Page<>(all.stream().skip(offset).limit(size).toList(), all.size()));
    }

    public boolean needed() {
        return total > size;
    }

    public int last() {
        return (int) Math.max(1, (total + size - 1) / size);
    }

    public long offset() {
        return (number - 1L) * size;
    }

    public String describe() {
        return Units.number(offset() + 1) + "–" + Units.number(offset() + items.size()) + " of " + Units.number(total);
    }

    /** Returns the current request's query with another page. */
    public String link(int page) {
        return "?"
                + ServletUriComponentsBuilder.fromCurrentRequest()
                        .replaceQueryParam("page", page)
                        .build()
                        .getQuery();
    }
}
