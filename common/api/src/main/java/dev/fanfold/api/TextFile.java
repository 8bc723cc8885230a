package dev.fanfold.api;

/** A whole file, named as the input argument plus its path below that. */
public record TextFile(String name, String contents) {}
