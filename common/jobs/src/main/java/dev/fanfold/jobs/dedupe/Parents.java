package dev.fanfold.jobs.dedupe;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.fanfold.api.Task;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A parent for each place, at first the place itself. Each range that is written to gets a number, which gives it a frame in
 * memory. Ranges share the frames once there are more than fit, page by page, and the pages that give way wait in a file.
 */
final class Parents implements Closeable {
    /** Small, since the next page that is wanted is seldom near. */
    private static final int PAGE = 128;

    private static final int PAGES = Places.RANGE / PAGE;

    private static final int MARKS_SHARE = 4;

    private static final long SCRAMBLE = 0x9E3779B97F4A7C15L;
    private static final long UNSCRAMBLE = 0xF1DE83E19937733DL;

    private final Task task;
    private final long mostFrames;
    private final long mostMarked;
    private final Map<Long, Integer> numbers = new HashMap<>();
    private final List<Frame> frames = new ArrayList<>();

    /** For as many ranges as fit, which places have a parent. Most places that are looked up at random have none. */
    private final List<BitSet> marks = new ArrayList<>();

    private final ByteBuffer buffer = ByteBuffer.allocate(PAGE * Long.BYTES).order(ByteOrder.nativeOrder());
    private @Nullable FileChannel file;

    private static final class Frame {
        /** How far before each place its parent is. */
        final long[] distances = new long[Places.RANGE];

        /** The number of the range that each page holds. */
        final int[] owners = new int[PAGES];

        final boolean[] changed = new boolean[PAGES];
    }

    Parents(Task task, long budgetBytes) {
        this.task = task;
        long markBytes = budgetBytes / MARKS_SHARE;
        mostMarked = markBytes / (Places.RANGE / Byte.SIZE);
        mostFrames = Math.max(1, (budgetBytes - markBytes) / (Places.RANGE * Long.BYTES));
    }

    long get(long place) throws IOException {
        Integer number = numbers.get(keyOf(place));
        if (number == null || (number < marks.size() && !marks.get(number).get(Places.indexInRange(place)))) {
            return place;
        }
        return place - frameWith(number, place).distances[Places.indexInRange(place)];
    }

    void set(long place, long parent) throws IOException {
        int number = numbers.computeIfAbsent(keyOf(place), key -> numbers.size());
        if (number < mostMarked) {
            if (number == marks.size()) {
                marks.add(new BitSet(Places.RANGE));
            }
            marks.get(number).set(Places.indexInRange(place));
        }
        Frame frame = frameWith(number, place);
        frame.distances[Places.indexInRange(place)] = place - parent;
        frame.changed[Places.indexInRange(place) / PAGE] = true;
    }

    /** Returns the start of each range in which a parent has been set, in order. */
    long[] ranges() {
        return numbers.keySet().stream()
                .mapToLong(key -> key * UNSCRAMBLE)
                .sorted()
                .toArray();
    }

    @Override
    public void close() throws IOException {
        if (file != null) {
            file.close();
        }
    }

    private Frame frameWith(int number, long place) throws IOException {
        int slot = (int) (number % mostFrames);
        if (slot == frames.size()) {
            frames.add(new Frame());
            Arrays.fill(frames.get(slot).owners, number);
        }
        Frame frame = frames.get(slot);
        int page = Places.indexInRange(place) / PAGE;
        if (frame.owners[page] != number) {
            swap(frame, page, number);
        }
        return frame;
    }

    private void swap(Frame frame, int page, int number) throws IOException {
        if (file == null) {
            file = FileChannel.open(task.workDirectory().resolve("parents"), CREATE_NEW, READ, WRITE);
        }
        if (frame.changed[page]) {
            buffer.clear().asLongBuffer().put(frame.distances, page * PAGE, PAGE);
            while (buffer.hasRemaining()) {
                file.write(buffer, offsetOf(frame.owners[page], page) + buffer.position());
            }
        }
        // What lies past the file's end has never been written.
        Arrays.fill(buffer.clear().array(), (byte) 0);
        while (buffer.hasRemaining() && file.read(buffer, offsetOf(number, page) + buffer.position()) >= 0) {}
        buffer.clear().asLongBuffer().get(frame.distances, page * PAGE, PAGE);
        frame.owners[page] = number;
        frame.changed[page] = false;
    }

    /** Multiplying spreads the few bits in which ranges differ, as a hash table needs. */
    private static long keyOf(long place) {
        return Places.rangeStart(place) * SCRAMBLE;
    }

    private static long offsetOf(int number, int page) {
        return ((long) number * PAGES + page) * PAGE * Long.BYTES;
    }
}
