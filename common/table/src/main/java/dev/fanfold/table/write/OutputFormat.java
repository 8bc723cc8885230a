package dev.fanfold.table.write;

import java.util.Locale;

/** The formats that rows are written in. */
public enum OutputFormat {
    CSV,
    TSV,
    JSONL,
    PARQUET;

    public String suffix() {
        return "." + name().toLowerCase(Locale.ROOT);
    }

    public byte delimiter() {
        return (byte) (this == TSV ? '\t' : ',');
    }

    public boolean isDelimited() {
        return this == CSV || this == TSV;
    }
}
