package dev.fanfold.api;

/** The value of a pair that is only a key; see {@link Codec#NONE}. */
public enum None {
    NONE
}
