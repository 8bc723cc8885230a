package dev.fanfold.cluster.amqp;

import static java.util.Objects.requireNonNull;

import dev.fanfold.cluster.json.Json;
import dev.fanfold.protocol.message.Report;
import dev.fanfold.protocol.message.Stop;
import dev.fanfold.protocol.message.TaskMessage;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/**
 * A message is JSON. Its content type carries the format's version, and its {@code type} property one of the names
 * below.
 */
final class MessageCodec {
    static final String CONTENT_TYPE = "application/vnd.fanfold.v1+json";

    private static final Map<String, Class<?>> CLASSES = Map.of(
            "task", TaskMessage.class,
            "stop", Stop.class,
            "storage", StorageNotice.class,
            "started", Report.Started.class,
            "finished", Report.Finished.class,
            "redelivered", Report.Redelivered.class,
            "manifest-lost", Report.ManifestLost.class,
            "heartbeat", Report.Heartbeat.class,
            "left", Report.Left.class,
            "echo", Report.Echo.class);

    private static final Map<Class<?>, String> NAMES =
            CLASSES.entrySet().stream().collect(Collectors.toUnmodifiableMap(Map.Entry::getValue, Map.Entry::getKey));

    private MessageCodec() {}

    static String typeOf(Object message) {
        return requireNonNull(NAMES.get(message.getClass()), message.getClass().getName());
    }

    static byte[] encode(Object message) {
        return Json.MAPPER.writeValueAsBytes(message);
    }

    static <T> T decode(@Nullable String contentType, @Nullable String type, byte[] body, Class<T> expected)
            throws UndecodableException {
        if (!CONTENT_TYPE.equals(contentType)) {
            throw new UndecodableException("its content type is not " + CONTENT_TYPE);
        }
        Class<?> named = type == null ? null : CLASSES.get(type);
        if (named == null || !expected.isAssignableFrom(named)) {
            throw new UndecodableException("its type does not belong on this queue");
        }
        try {
            Object message = Json.MAPPER.readValue(body, named);
            if (message == null) {
                throw new UndecodableException("its body is null");
            }
            return expected.cast(message);
        } catch (JacksonException e) {
            throw new UndecodableException("its body is not a valid '" + type + "' message");
        }
    }

    /** The text never quotes the message, which anyone with access to the broker may have written. */
    static final class UndecodableException extends Exception {
        UndecodableException(String reason) {
            super(reason);
        }
    }
}
