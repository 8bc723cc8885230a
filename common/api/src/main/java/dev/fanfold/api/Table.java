package dev.fanfold.api;

import java.util.List;

/** Which columns a job reads from its rows, and how the files are laid out. */
public record Table(List<String> columns) {}
