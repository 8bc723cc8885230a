package dev.fanfold.engine.kept;

import dev.fanfold.api.Emitter;
import dev.fanfold.api.InputFile;
import dev.fanfold.api.Text;
import dev.fanfold.api.TextBuilder;
import dev.fanfold.api.unstable.WorkUnits;
import dev.fanfold.engine.input.StoredFile;
import dev.fanfold.engine.task.Digest;
import dev.fanfold.engine.task.TaskResources;
import dev.fanfold.protocol.Assignment;
import dev.fanfold.protocol.Counters;
import dev.fanfold.protocol.Kept;
import dev.fanfold.storage.Locations;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keeps each unit under its own key, where later attempts at its task and resumed jobs find it. */
public final class KeptUnits implements WorkUnits {
    private final Assignment assignment;
    private final TaskResources resources;
    private final UnitPages pages;

    public KeptUnits(Assignment assignment, TaskResources resources) {
        this.assignment = assignment;
        this.resources = resources;
        this.pages = new UnitPages(resources.storage());
    }

    @Override
    public boolean once(@Nullable InputFile file, Text details, @Nullable Path files, Emitter<Text> out, Work work)
            throws IOException, InterruptedException {
        Kept kept = assignment.kept();
        Shelves shelves = kept == null ? null : new Shelves(resources, kept, assignment.spec());
        Text key = new TextBuilder()
                .appendField(Text.of(file == null ? "" : ((StoredFile) file).state()))
                .append(details)
                .text();
        String name = Kept.UNITS + new Digest().add(key).toHex();
        try (Emitted emitted = new Emitted(resources)) {
            KeptEntry entry = kept == null || shelves == null ? null : find(kept, shelves, name, key, files, emitted);
            if (entry == null) {
                Map<String, Long> before = resources.counters().jobs();
                if (!work.run(emitted)) {
                    return false;
                }
                entry = new KeptEntry(0, Map.of(), key, new Text(), countedSince(before), List.of(), List.of());
            }
            if (kept != null && shelves != null) {
                keep(shelves, Locations.child(kept.own(), name), entry, files, emitted);
            }
            emitted.replay(out);
            return true;
        }
    }

    private Map<String, Long> countedSince(Map<String, Long> before) {
        Map<String, Long> counted = resources.counters().jobs();
        before.forEach((counter, sum) ->
                counted.merge(counter, -sum, (now, earlier) -> now + earlier == 0 ? null : now + earlier));
        return counted;
    }

    private @Nullable KeptEntry find(
            Kept kept, Shelves shelves, String name, Text key, @Nullable Path files, Emitted emitted) {
        List<URI> runs = new ArrayList<>(kept.earlier());
        if (assignment.version() > 1) {
            runs.add(kept.own());
        }
        for (URI run : runs) {
            try {
                KeptEntry entry = pages.get(Locations.child(run, name), key);
                restore(shelves, run, entry, files, emitted);
                resources.counters().add(Counters.REUSED_UNITS, run.equals(kept.own()) ? 0 : 1);
                return entry;
            } catch (IOException missingOrDamaged) {
                // An older run may have it.
            }
        }
        return null;
    }

    private void restore(Shelves shelves, URI run, KeptEntry entry, @Nullable Path files, Emitted emitted)
            throws IOException {
        try {
            for (KeptEntry.Item large : entry.objects()) {
                shelves.fetchChecked(run, large, emitted.adoptFile(), false);
            }
            if (files != null) {
                shelves.fetchFiles(run, entry.files(), files);
            }
        } catch (IOException e) {
            emitted.close();
            throw e;
        }
        emitted.emit(entry.inline());
        entry.counters()
                .forEach((counter, sum) -> resources.counters().named(counter).add(sum));
    }

    private void keep(Shelves shelves, URI name, KeptEntry entry, @Nullable Path files, Emitted emitted)
            throws IOException {
        Path large = emitted.file();
        Shelves.ifPossible(() -> {
            List<KeptEntry.Item> objects =
                    large == null ? List.of() : List.of(shelves.holdEmitted(large, entry.objects()));
            pages.put(name, entry.with(emitted.inMemory(), objects, shelves.holdFiles(files, entry.files())));
        });
    }
}
