package dev.fanfold.scheduler.status;

import java.util.List;

/** A stretch of a longer list, whose length is {@code total}. */
public record Page<T>(List<T> items, long total) {}
