package dev.fanfold.storage.served;

import static java.util.Objects.requireNonNullElse;

import dev.fanfold.protocol.InputSpec;
import dev.fanfold.protocol.JobSpec;
import dev.fanfold.protocol.OutputSpec;
import dev.fanfold.storage.Locations;
import dev.fanfold.storage.Storage;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** What one job's workers may reach. One thread fills it, and then any may ask it. */
public final class Grant {
    /** By their roots' {@linkplain #keyOf keys}, since a shell may have expanded a glob into thousands of inputs. */
    private final Map<String, List<Area>> areas = new HashMap<>();

    private final Set<URI> aboveInputs = new HashSet<>();

    /** The rights at and below one location, which is taken as it is spelled, whatever links lead there. */
    @FunctionalInterface
    interface Area {
        /** Takes the encoded names that lead from the root to a location. None is a dot or two. */
        Right rightAt(List<String> names) throws IOException;
    }

    /** Grants a right to a location alone. */
    public Grant single(URI location, Right right) {
        return add(location, names -> names.isEmpty() ? right : Right.NONE);
    }

    /** Grants a right to all below a directory that no symbolic link leads to. The directory itself cannot be changed. */
    public Grant tree(URI directory, Right right) {
        return add(
                directory, names -> names.isEmpty() ? Right.SEE : passesLink(directory, names, 0) ? Right.NONE : right);
    }

    /** Grants the writing of objects whose names are those of one object, a dot and more. */
    public Grant besides(URI object) {
        String text = object.toString();
        int start = text.lastIndexOf('/') + 1;
        URI directory = URI.create(text.substring(0, start));
        return add(
                directory,
                names -> names.size() == 1
                                && names.get(0).startsWith(text.substring(start) + '.')
                                && !passesLink(directory, names, 0)
                        ? Right.WRITE
                        : Right.NONE);
    }

    /** Grants the reading of a job's inputs and attachments, and what its plan and a resume need of its output. */
    public Grant job(JobSpec spec, Storage storage, PrivateFiles privateFiles) {
        for (InputSpec input : spec.inputs()) {
            if (input.location() != null) {
                single(input.location(), Right.READ);
            } else {
                new InputArea(spec, storage, privateFiles).addTo(this, input.path());
            }
        }
        Stream.concat(spec.jars().stream(), spec.files().stream()).forEach(file -> single(file.location(), Right.READ));
        OutputSpec output = spec.output();
        if (output != null) {
            tree(output.directory(), spec.policy().resume() == null ? Right.NONE : Right.LINK);
        }
        return this;
    }

    Grant add(URI root, Area area) {
        areas.computeIfAbsent(keyOf(root), key -> new ArrayList<>()).add(area);
        return this;
    }

    /** Adds the area of a directory above inputs, which is the same for all of them. */
    void addAbove(URI directory, Area area) {
        if (aboveInputs.add(directory)) {
            add(directory, area);
        }
    }

    boolean allows(URI location, Right needed) throws IOException {
        String key = keyOf(location);
        List<String> names = new ArrayList<>();
        while (true) {
            for (Area area : areas.getOrDefault(key, List.of())) {
                if (area.rightAt(names).includes(needed)) {
                    return true;
                }
            }
            int slash = key.lastIndexOf('/');
            String name = key.substring(slash + 1);
            if (slash < 0 || name.equals(".") || name.equals("..")) {
                return false;
            }
            if (!name.isEmpty()) {
                names.add(0, name);
            }
            key = key.substring(0, slash);
        }
    }

    /** Returns one text for the ways to encode a location, in which every separator and dot is plain. */
    private static String keyOf(URI location) {
        String path = Locations.encode(Locations.decode(requireNonNullElse(location.getRawPath(), "")));
        int end = path.length();
        while (end > 0 && path.charAt(end - 1) == '/') {
            end--;
        }
        return location.getScheme() + ':' + requireNonNullElse(location.getRawAuthority(), "") + path.substring(0, end);
    }

    /** Returns whether one of the names from an index on is a symbolic link. */
    static boolean passesLink(URI root, List<String> names, int from) {
        for (int count = from + 1; count <= names.size(); count++) {
            if (isLink(below(root, names.subList(0, count)))) {
                return true;
            }
        }
        return false;
    }

    static URI below(URI root, List<String> names) {
        return names.isEmpty() ? root : Locations.child(root, String.join("/", names));
    }

    static boolean isLink(URI location) {
        return Locations.isFile(location) && Files.isSymbolicLink(Locations.toPath(location));
    }
}
