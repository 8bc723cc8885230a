package dev.fanfold.api.unstable;

import dev.fanfold.api.Cursor;
import dev.fanfold.api.Flow;
import dev.fanfold.api.LongEmitter;
import dev.fanfold.api.Mapper;
import dev.fanfold.api.PairEmitter;
import dev.fanfold.api.Pairs;
import dev.fanfold.api.Plan;
import dev.fanfold.api.Text;
import dev.fanfold.api.unstable.read.Format;
import dev.fanfold.api.unstable.write.Parts;
import java.io.IOException;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** What a {@link Plan} offers the built-in jobs beyond the public API. An input is named as for {@link Plan#input}, or is {@link #MAIN}. */
public interface Hooks {
    String MAIN = "";

    static Hooks of(Plan plan) {
        return (Hooks) plan;
    }

    /** Passes over inputs that start with {@code _} or a dot, and names parts {@code part-00000}, as Hadoop does. */
    void hadoopFileNames();

    /** Returns whether the result goes to standard output. */
    boolean writesStream();

    /** Returns the task's share of {@code --memory}. Other tasks of the job may have another. */
    long memoryBytes();

    boolean hasInput(String input);

    /** Returns whether {@code --max-bad-records} allows any. */
    boolean skipsBadRecords();

    <T> Flow<T> read(String input, Format<T> format);

    /** Lets every task read an input from its start, whatever its own share is. */
    WholeInput whole(String input);

    /**
     * Returns whether the job may define steps that are right only for most inputs. They must notice any other, and then
     * throw {@link #wrongGuess}. The job then starts again from a plan in which this returns false.
     */
    boolean mayGuess();

    RuntimeException wrongGuess(String why);

    /** Runs a shuffle's stages before those that are defined later, each task of which can then read all its pairs. */
    <K, V> Supplier<Cursor<K, V>> share(Pairs<K, V> pairs);

    /**
     * Runs a shuffle's stages before the last one, each task of which can read the pairs that the shuffle's partitioner
     * has given its index. All stages that read the last one's input are then cut into the same tasks.
     */
    <K, V> Supplier<Cursor<K, V>> sendToLastStage(Pairs<K, V> pairs);

    /**
     * Gives each reduce task the pairs of several shuffles with the same codecs and partitioner as one record, in which equal keys come
     * in the order of the list. A shuffle may be in several such lists, unless one is for the last stage, and its stages then run once.
     */
    <K, V> Flow<Cursor<K, V>> merge(List<Pairs<K, V>> shuffles);

    /** Names the stage that writes a shuffle, for progress and summaries. */
    <K, V> Pairs<K, V> named(String stage, Pairs<K, V> pairs);

    void nameLastStage(String stage);

    /** Adds a line to the summary. */
    void note(String line);

    /** Leaves half of each task's memory to the job's own steps, also in a stage that writes a shuffle. */
    void keepHalfOfMemory();

    /** Says that the job has side effects and keeps its work by units. Ask while it is defined, and use it in its steps.
     * What the units emit must be the whole result, unchanged, since it may be printed at once. */
    WorkUnits units();

    /** Says that the result does not depend on the order of the files, so a resumed job may read new ones last. */
    void allowAnyOrder();

    Onlooker onlooker();

    /** Returns the running task's resident of a kind: the one that it has, or an idle one, or else a new one. */
    <T extends Resident> T resident(Class<T> kind, Resident.Factory<T> factory)
            throws IOException, InterruptedException;

    /** Says how far the running task is, from 0 to 1, where the bytes that it has read do not show that. */
    void reportProgress(double share);

    /** Returns an input's paths as they were typed. */
    List<String> paths(String input);

    /** Returns how many tasks the running task's stage has. */
    int stageTasks();

    /** Checks and takes an output's name, as {@link Plan#output} does, and returns its folder as {@link Parts} takes it. */
    String outputFolder(String name);

    /** Ends the job with a step that writes its own files. */
    <T> void write(Flow<T> flow, Mapper<? super T, Parts> writer);

    /** Returns a sorter for the running task, which takes up to so much memory and lasts until it ends. */
    Grouper newGrouper(long budgetBytes);

    default Grouper newGrouper() {
        return newGrouper(memoryBytes() / 2);
    }

    /** Returns a table for the running task. It passes on a key with its count when it is full or drained. */
    KeyCounter newKeyCounter(long budgetBytes, LongEmitter<Text> out);

    /** Counts equal keys. */
    interface KeyCounter {
        void add(Text key);

        /** Passes on all that it holds, and frees its memory. */
        void drain();
    }

    /** An input that a task reads by itself, inside its steps. */
    interface WholeInput {
        long storedBytes();

        /** Passes on its records in order, for as long as more are wanted. */
        <T> void read(Format<T> format, Predicate<T> wantsMore);
    }

    /** Sorts any number of pairs by key, and those of one key as they came. */
    interface Grouper {
        void put(Text key, Text value);

        /** Passes on the pairs, once. */
        void drain(PairEmitter<Text, Text> out);

        /** Frees its memory and its files before the task ends. */
        void close();
    }
}
