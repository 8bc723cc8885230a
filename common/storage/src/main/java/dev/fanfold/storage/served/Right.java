package dev.fanfold.storage.served;

/** What a worker may do with a location. Each right includes those before it. */
public enum Right {
    NONE,
    /** Find it in a listing, which tells nothing of where a link leads. */
    NAME,
    /** Learn its kind, size and identity. */
    SEE,
    /** List those of its entries that may be named. */
    LIST,
    READ,
    /** Give it a second name. Inputs lack this right, since a new link changes a file's identity. */
    LINK,
    WRITE;

    boolean includes(Right other) {
        return compareTo(other) >= 0;
    }
}
