package dev.fanfold.coordinator;

import dev.fanfold.storage.Locations;
import java.net.URI;
import java.net.URISyntaxException;

/** Reads a directory that a person typed as a path, or that a program sent as a URI. */
public final class TypedLocations {
    private TypedLocations() {}

    /**
     * Returns where the text points. {@code file:} and {@code s3://} locations are taken as percent-encoded if they
     * can be.
     */
    public static URI resolve(URI base, String text) {
        if (text.matches("(file:/|s3://)[^?#]*")) {
            try {
                return new URI(text);
            } catch (URISyntaxException notEncoded) {
                return Locations.resolve(base, text.replaceFirst("^file:/+", "/"));
            }
        }
        return Locations.resolve(base, text);
    }
}
