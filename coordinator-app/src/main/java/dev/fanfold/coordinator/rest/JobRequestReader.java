package dev.fanfold.coordinator.rest;

import com.fasterxml.jackson.annotation.Nulls;
import dev.fanfold.coordinator.job.JobRequest;
import dev.fanfold.coordinator.upload.TooLargeException;
import dev.fanfold.protocol.RefusedException;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.springframework.util.unit.DataSize;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.databind.DatabindException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.exc.MismatchedInputException;
import tools.jackson.databind.exc.UnrecognizedPropertyException;
import tools.jackson.databind.json.JsonMapper;

/**
 * Reads a submission strictly, since a misspelt option that was passed over would give a wrong result. The content
 * type is not looked at, so {@code curl -d} needs no header.
 */
final class JobRequestReader {
    private static final ObjectReader JSON = JsonMapper.builder()
            .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(DeserializationFeature.ACCEPT_SINGLE_VALUE_AS_ARRAY)
            .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
            .changeDefaultNullHandling(nulls -> nulls.withContentNulls(Nulls.FAIL))
            .build()
            .readerFor(JobRequest.class);

    private final DataSize limit;

    JobRequestReader(DataSize limit) {
        this.limit = limit;
    }

    JobRequest read(InputStream body) throws IOException {
        byte[] json = body.readNBytes((int) Math.min(limit.toBytes() + 1, Integer.MAX_VALUE));
        if (json.length > limit.toBytes()) {
            throw new TooLargeException("The request", limit, "fanfold.limits.request-size");
        }
        try {
            JobRequest request = JSON.readValue(json);
            if (request == null) {
                throw notAnObject();
            }
            return request;
        } catch (UnrecognizedPropertyException e) {
            List<String> known = e.getKnownPropertyIds().stream()
                    .map(Object::toString)
                    .sorted()
                    .toList();
            throw new RefusedException(
                    "There is no field '" + field(e) + "'. The fields there are " + String.join(", ", known) + ".");
        } catch (DatabindException e) {
            throw e.getPath().isEmpty()
                    ? notAnObject()
                    : new RefusedException("'" + field(e) + "' has a value that it cannot take" + expectation(e) + ".");
        } catch (JacksonException e) {
            TokenStreamLocation at = e.getLocation();
            String place = at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr();
            throw new RefusedException("The request is not valid JSON" + place + ": " + e.getOriginalMessage());
        }
    }

    private static RefusedException notAnObject() {
        return new RefusedException(
                "The request must be one JSON object, such as {\"job\": \"wordcount\", \"inputs\": [\"/data\"]}.");
    }

    private static String field(JacksonException failure) {
        return failure.getPath().stream()
                .map(step ->
                        step.getPropertyName() == null ? "[" + step.getIndex() + "]" : "." + step.getPropertyName())
                .collect(Collectors.joining())
                .substring(1);
    }

    private static String expectation(DatabindException failure) {
        Class<?> type = failure instanceof MismatchedInputException mismatch ? mismatch.getTargetType() : null;
        if (type != null && type.isEnum()) {
            return "; it takes one of "
                    + Arrays.toString(type.getEnumConstants()).toLowerCase(Locale.ROOT);
        }
        if (type != null && Number.class.isAssignableFrom(type)) {
            return "; it takes a whole number";
        }
        return type == Duration.class ? "; it takes seconds, or a duration such as \"PT10M\"" : "";
    }
}
