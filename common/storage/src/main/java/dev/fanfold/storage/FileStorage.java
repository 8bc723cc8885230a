package dev.fanfold.storage;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.URI;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Objects as files, on a local disk or a shared mount. */
final class FileStorage implements Storage {
    private static final String ATTRIBUTES = FileIdentity.ATTRIBUTES + ",mode,fileKey";

    @Override
    public ObjectReader open(URI object) throws IOException {
        return FileObjectReader.open(Locations.toPath(object));
    }

    @Override
    public ObjectWriter create(URI object, boolean durable) throws IOException {
        return FileObjectWriter.create(Locations.toPath(object), durable);
    }

    @Override
    public void delete(URI objectOrDirectory) throws IOException {
        LocalFiles.deleteTree(Locations.toPath(objectOrDirectory));
    }

    @Override
    public List<Entry> list(URI directory) throws IOException {
        List<Entry> entries = new ArrayList<>();
        try (DirectoryStream<Path> children = Files.newDirectoryStream(Locations.toPath(directory))) {
            for (Path child : children) {
                try {
                    entries.add(entry(child, Files.readAttributes(child, ATTRIBUTES, NOFOLLOW_LINKS)));
                } catch (NoSuchFileException deletedMeanwhile) {
                    // The listing is then that of a moment later.
                }
            }
        } catch (NoSuchFileException missing) {
            return List.of();
        } catch (DirectoryIteratorException e) {
            throw e.getCause();
        }
        entries.sort(Entry.PATH_ORDER);
        return entries;
    }

    @Override
    public Optional<Entry> stat(URI objectOrDirectory) throws IOException {
        Path path = Locations.toPath(objectOrDirectory);
        try {
            return Optional.of(entry(path, Files.readAttributes(path, ATTRIBUTES)));
        } catch (AccessDeniedException denied) {
            throw denied;
        } catch (FileSystemException e) {
            // A link loop and a path through a plain file also lead nowhere; a failing disk must not look like them.
            if (e instanceof NoSuchFileException || Files.isSymbolicLink(path) || !liesInDirectory(path)) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private static boolean liesInDirectory(Path path) {
        Path parent = path.getParent();
        return parent == null || Files.isDirectory(parent);
    }

    private static Entry entry(Path path, Map<String, Object> attributes) {
        Entry.Kind kind = kind((Integer) requireNonNull(attributes.get("mode")));
        return new Entry(
                encodedName(path),
                kind,
                (Long) requireNonNull(attributes.get("size")),
                kind == Entry.Kind.DIRECTORY ? String.valueOf(attributes.get("fileKey")) : FileIdentity.of(attributes),
                ((FileTime) requireNonNull(attributes.get("lastModifiedTime"))).toMillis());
    }

    private static Entry.Kind kind(int mode) {
        return switch (FileMode.typeOf(mode)) {
            case FileMode.REGULAR -> Entry.Kind.FILE;
            case FileMode.DIRECTORY -> Entry.Kind.DIRECTORY;
            case FileMode.LINK -> Entry.Kind.LINK;
            default -> Entry.Kind.SPECIAL;
        };
    }

    private static String encodedName(Path path) {
        Path last = path.getFileName();
        String name = last == null ? "" : last.toString();
        for (int i = 0; i < name.length(); i++) {
            if (!Locations.isPlain(name.charAt(i))) {
                return encodedNameFromUri(path);
            }
        }
        return name;
    }

    /** Only the URI has a name's true bytes, and it costs a second stat. */
    private static String encodedNameFromUri(Path path) {
        String uri = path.toUri().getRawPath();
        int end = uri.endsWith("/") ? uri.length() - 1 : uri.length();
        return Locations.encode(Locations.decode(uri.substring(uri.lastIndexOf('/', end - 1) + 1, end)));
    }
}
