package dev.fanfold.storage.served;

import dev.fanfold.protocol.JobSpec;
import dev.fanfold.protocol.RefusedException;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.Storage;
import dev.fanfold.storage.TypedNames;
import dev.fanfold.storage.listing.Glob;
import dev.fanfold.storage.output.OutputNames;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.util.List;

/** What a job's input arguments open: all that the planner's walk could reach from them, and none of the private files. */
record InputArea(JobSpec spec, Storage storage, PrivateFiles privateFiles) {
    void addTo(Grant grant, String argument) {
        URI named = Locations.resolve(spec.workingDirectory(), argument);
        add(grant, named, names -> inTree(named, names, 0));
        int prefixLength = Glob.literalPrefixLength(argument);
        if (prefixLength < 0 || exists(named)) {
            return;
        }
        URI root = Locations.resolve(spec.workingDirectory(), argument.substring(0, prefixLength));
        try {
            Glob glob = Glob.parse(argument, prefixLength);
            add(grant, root, names -> inGlob(root, glob, names));
        } catch (RefusedException thePlannerSaysWhy) {
            grant.single(root, Right.SEE);
        }
    }

    private boolean exists(URI location) {
        try {
            return storage.stat(location).isPresent();
        } catch (IOException | RefusedException thePlannerSaysWhy) {
            return false;
        }
    }

    private void add(Grant grant, URI root, Grant.Area area) {
        grant.add(root, names -> {
            Right right = area.rightAt(names);
            boolean closed = right == Right.NONE
                    || names.stream().anyMatch(OutputNames::isStaging)
                    || privateFiles.cover(Grant.below(root, names), root);
            return closed ? Right.NONE : right;
        });
        if (!Locations.isFile(root)) {
            addOutputsAbove(grant, root);
        }
    }

    /** The planner refuses a folder of an output whose commit has not ended, for which it looks above the input. */
    private void addOutputsAbove(Grant grant, URI root) {
        String path = root.toString();
        for (int end = path.indexOf('/', "s3://".length()); end >= 0; end = path.indexOf('/', end + 1)) {
            URI above = URI.create(path.substring(0, end + 1));
            URI list = Locations.child(above, OutputNames.EXTRA_FILES);
            grant.addAbove(above, names -> {
                if (names.isEmpty()) {
                    return storage.stat(list).isPresent() ? Right.LIST : Right.NONE;
                }
                return names.size() == 1 && OutputNames.isMark(names.get(0)) ? Right.SEE : Right.NONE;
            });
        }
    }

    /** The first {@code matched} names are those of the argument. A link below it is listed, and not followed. */
    private Right inTree(URI root, List<String> names, int matched) {
        if (spec.read().followLinks() || !Grant.passesLink(root, names, matched)) {
            return Right.READ;
        }
        return Grant.passesLink(root, names.subList(0, names.size() - 1), matched) ? Right.NONE : Right.NAME;
    }

    private Right inGlob(URI root, Glob glob, List<String> names) {
        Glob rest = glob;
        for (int count = 1; count <= names.size(); count++) {
            URI location = Grant.below(root, names.subList(0, count));
            String name = TypedNames.fromBytes(Locations.decode(names.get(count - 1)));
            boolean last = count == names.size();
            boolean directory = !last || !Locations.isFile(location) || Files.isDirectory(Locations.toPath(location));
            rest = rest.after(name, false, spec.read().followLinks() || !Grant.isLink(location));
            if (rest.matches(directory)) {
                return inTree(root, names, count);
            }
            if (!directory || !rest.goesOn()) {
                // The planner looks where each link leads before it matches it.
                return last && Grant.isLink(location) ? Right.SEE : Right.NONE;
            }
        }
        return Right.LIST;
    }
}
