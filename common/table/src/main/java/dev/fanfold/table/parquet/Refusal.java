package dev.fanfold.table.parquet;

/** Why some bytes cannot be read or a value cannot be written. The public classes add the file and the column. */
final class Refusal extends RuntimeException {
    Refusal(String cause) {
        super(cause);
    }

    String reason() {
        return String.valueOf(getMessage());
    }

    static Refusal damaged(String cause) {
        return new Refusal("the Parquet file is damaged: " + cause + ". Copy or write it again.");
    }
}
