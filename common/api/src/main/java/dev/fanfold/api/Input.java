package dev.fanfold.api;

/**
 * A set of files, and the ways to read it. Except in {@link #storedFiles}, compressed files are read through, each member
 * of a zip or tar archive is a file, and text in another encoding becomes UTF-8. A byte order mark names the encoding
 * and is not content. A <em>borrowed</em> record is valid only during the call that receives it.
 */
public interface Input {
    /** Reads borrowed lines of valid UTF-8, without their LF, CRLF or CR. Nothing is allocated per line. */
    Flow<Text> text();

    /** Reads the lines of {@link #text} as strings. */
    Flow<String> lines();

    /** Reads borrowed stretches of valid UTF-8 that never cut a {@linkplain Text#words word}, whatever the lines. */
    Flow<Text> passages();

    /** Reads each file whole, as one record. */
    Flow<TextFile> files();

    /**
     * Reads borrowed lines of unchecked bytes. Only LF ends a line, and only it is removed; in a text that has no LF at
     * all, CR does.
     */
    Flow<Text> rawLines();

    /** Reads the lines of {@link #rawLines} many at a time, with their LFs. A file's last line may lack one. */
    Flow<Text> rawBlocks();

    /** Reads the lines of {@link #rawLines} as one stream for each piece of a file that a task is given. */
    Flow<Split> splits();

    /** Gives each file once, unread. */
    Flow<InputFile> storedFiles();

    /** Reads borrowed rows of CSV, TSV, JSON Lines or Parquet. */
    Flow<Row> rows(Table table);

    /** Reads CSV or TSV rows into records, whose components name the columns. */
    <R extends Record> Flow<R> csv(Class<R> type);

    /** As {@link #csv(Class)}, with the options of a table. Its columns are not used. */
    <R extends Record> Flow<R> csv(Class<R> type, Table options);

    /** Reads JSON Lines into records, whose components name the fields. */
    <R extends Record> Flow<R> jsonLines(Class<R> type);

    /** As {@link #jsonLines(Class)}, with the options of a table. Its columns are not used. */
    <R extends Record> Flow<R> jsonLines(Class<R> type, Table options);

    /** Reads Parquet into records, whose components name the columns. No other column is fetched. */
    <R extends Record> Flow<R> parquet(Class<R> type);

    /** As {@link #parquet(Class)}, with the options of a table. Its columns are not used. */
    <R extends Record> Flow<R> parquet(Class<R> type, Table options);
}
