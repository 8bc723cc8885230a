package dev.fanfold.engine.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.fanfold.engine.failure.TaskFailure;
import dev.fanfold.engine.flow.JobDefinition;
import dev.fanfold.engine.flow.Origin;
import dev.fanfold.engine.flow.Stage;
import dev.fanfold.engine.input.BlockSums;
import dev.fanfold.engine.input.PlannedFile;
import dev.fanfold.engine.input.ReadFailures;
import dev.fanfold.engine.input.Reading;
import dev.fanfold.engine.input.Slice;
import dev.fanfold.engine.shuffle.PairSink;
import dev.fanfold.engine.task.TaskResources;
import dev.fanfold.protocol.InputSpec;
import dev.fanfold.protocol.JobSpec;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.ObjectReader;
import dev.fanfold.storage.archive.Archive;
import dev.fanfold.storage.compression.DamagedDataException;
import dev.fanfold.storage.listing.InputLister;
import dev.fanfold.storage.listing.ListedFile;
import java.io.IOException;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** One pass over a job's inputs: it numbers the files, archives' members among them, and keeps them for the splitter. */
final class InputSurvey implements AutoCloseable {
    private final TaskResources resources;
    private final JobSpec spec;
    private final JobDefinition job;
    private final InputLister lister;
    private final @Nullable GrowthWatch watch;
    private final PairSink allFiles;
    private final SliceCodec codec = new SliceCodec();
    private final Map<String, Listing> listings = new LinkedHashMap<>();
    private final CRC32C highState = new CRC32C();
    private final CRC32 lowState = new CRC32();
    private int files;
    private long bytes;

    /**
     * @param watch null to sum no file
     * @param allFiles takes the entries of the list of all files
     */
    InputSurvey(
            TaskResources resources,
            JobSpec spec,
            JobDefinition job,
            List<URI> excluded,
            @Nullable GrowthWatch watch,
            PairSink allFiles) {
        this.resources = resources;
        this.spec = spec;
        this.job = job;
        this.watch = watch;
        this.allFiles = allFiles;
        this.lister = new InputLister(
                resources.storage(),
                spec,
                new InputLister.Options(
                        job.settings().includesHidden(), job.settings().usesHadoopFileNames(), excluded));
    }

    void run() {
        for (InputSpec input : spec.inputs()) {
            Listing listing = listings.computeIfAbsent(input.input(), name -> new Listing(resources));
            boolean parsed =
                    isRead(input, Reading.Parsed.class) || job.wholeInputs().contains(input.input());
            boolean unread = isRead(input, Reading.Unread.class);
            try (MemberLookahead ahead = new MemberLookahead(resources, (file, members) -> {
                add(summed(file, input), members == null ? null : inputAmong(file, members), unread, listing);
            })) {
                lister.list(input, found -> {
                    resources.pulse();
                    ahead.add(found, parsed && Archive.isArchive(found.name()));
                });
                ahead.finish();
            } catch (IOException e) {
                throw TaskFailure.storage(e);
            }
        }
    }

    Listing listing(String input) {
        return requireNonNull(listings.get(input));
    }

    int files() {
        return files;
    }

    long bytes() {
        return bytes;
    }

    /** Returns a number that differs if any file has been added, removed or changed. */
    long state() {
        return highState.getValue() << Integer.SIZE | lowState.getValue();
    }

    InputLister lister() {
        return lister;
    }

    @Override
    public void close() {
        listings.values().forEach(Listing::close);
    }

    private boolean isRead(InputSpec input, Class<?> way) {
        for (Stage stage : job.stages()) {
            if (stage.origin() instanceof Origin.FromFiles origin
                    && origin.input().equals(input.input())
                    && way.isInstance(origin.reading())) {
                return true;
            }
        }
        return false;
    }

    /** A file that is summed is planned as it is when that begins, which may be a while after it was listed. */
    private PlannedFile summed(ListedFile file, InputSpec input) {
        if (watch == null || !watch.chooses(file, input.location() != null)) {
            return new PlannedFile(file, files, null, null);
        }
        try (ObjectReader object = resources.storage().open(file.location())) {
            ListedFile now = new ListedFile(file.location(), file.name(), object.size(), object.identity());
            BlockSums sums = BlockSums.of(object, resources::pulse);
            // An archive's members were listed before this, so they are only known of an unchanged one.
            boolean stale = Archive.isArchive(file.name()) && !object.identity().equals(file.identity());
            return stale ? new PlannedFile(file, files, null, null) : new PlannedFile(now, files, sums, null);
        } catch (IOException e) {
            // The task that reads the file meets the same error, and its job may choose to skip it.
            return new PlannedFile(file, files, null, null);
        }
    }

    private List<String> inputAmong(ListedFile archive, MemberLookahead.Members members) {
        try {
            return lister.inputAmong(archive, members.get());
        } catch (IOException e) {
            if (e instanceof DamagedDataException && spec.read().skipsDamaged()) {
                return List.of();
            }
            throw ReadFailures.of(Locations.display(archive.name()), e);
        }
    }

    private void add(PlannedFile file, @Nullable List<String> members, boolean readWholeToo, Listing listing) {
        ListedFile listed = file.listed();
        byte[] state = (listed.location() + " " + listed.identity() + "\n").getBytes(UTF_8);
        highState.update(state);
        lowState.update(state);
        bytes += listed.size();
        if (members == null) {
            files++;
            codec.write(Slice.whole(file), (key, value) -> {
                allFiles.put(key, value);
                listing.add(key, value);
            });
            return;
        }
        if (readWholeToo) {
            files++;
            codec.write(Slice.whole(file), allFiles);
        }
        int first = files;
        boolean hiddenToo = lister.readsHidden();
        PlannedFile.Members all = new PlannedFile.Members(first, hiddenToo, null);
        codec.write(Slice.whole(new PlannedFile(listed, file.ordinal(), file.sums(), all)), listing::add);
        for (String path : members) {
            PlannedFile.Members one = new PlannedFile.Members(first, hiddenToo, path);
            codec.write(Slice.whole(new PlannedFile(listed, files++, null, one)), allFiles);
        }
    }
}
