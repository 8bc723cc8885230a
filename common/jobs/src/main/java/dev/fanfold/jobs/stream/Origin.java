package dev.fanfold.jobs.stream;

import dev.fanfold.api.BadInputException;
import dev.fanfold.api.Split;
import dev.fanfold.api.Task;

/**
 * Where a stream of lines comes from.
 *
 * @param name what messages call it
 * @param start the offset there of the stream's first byte
 */
record Origin(String name, long start, int maxLineBytes) {
    static Origin of(Split split, Task task) {
        return new Origin(split.file().name().toString(), split.start(), task.maxRecordBytes());
    }

    static Origin of(String name, Task task) {
        return new Origin(name, 0, task.maxRecordBytes());
    }

    BadInputException lineTooLong(long offset) {
        String limit = maxLineBytes % (1 << 20) == 0 ? (maxLineBytes >> 20) + " MiB" : maxLineBytes + " bytes";
        return new BadInputException(
                name + ", byte " + offset + ": a line is over the limit of " + limit + ". Raise --max-record-size.");
    }
}
