package dev.fanfold.cluster.json;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.Nulls;
import dev.fanfold.protocol.TaskResult;
import java.lang.reflect.Constructor;
import org.springframework.core.Nullness;
import tools.jackson.databind.cfg.MapperConfig;
import tools.jackson.databind.introspect.Annotated;
import tools.jackson.databind.introspect.AnnotatedParameter;
import tools.jackson.databind.introspect.JacksonAnnotationIntrospector;
import tools.jackson.databind.json.JsonMapper;

/**
 * Maps the protocol's records to JSON and back. No document can name a class. Unknown fields are passed over, and a
 * field that is missing or null is an error unless its type is nullable.
 */
public final class Json {
    public static final JsonMapper MAPPER = JsonMapper.builder()
            .annotationIntrospector(new NullnessIntrospector())
            .addMixIn(TaskResult.class, TaskResultNames.class)
            .changeDefaultPropertyInclusion(inclusion -> inclusion.withValueInclusion(JsonInclude.Include.NON_NULL))
            .build();

    private Json() {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "outcome")
    @JsonSubTypes({
        @JsonSubTypes.Type(name = "planned", value = TaskResult.Planned.class),
        @JsonSubTypes.Type(name = "completed", value = TaskResult.Completed.class),
        @JsonSubTypes.Type(name = "failed", value = TaskResult.Failed.class),
        @JsonSubTypes.Type(name = "lost-input", value = TaskResult.LostInput.class),
        @JsonSubTypes.Type(name = "stopped", value = TaskResult.Stopped.class)
    })
    private interface TaskResultNames {}

    private static final class NullnessIntrospector extends JacksonAnnotationIntrospector {
        @Override
        public JsonSetter.Value findSetterInfo(MapperConfig<?> config, Annotated member) {
            if (member instanceof AnnotatedParameter parameter
                    && parameter.getOwner().getAnnotated() instanceof Constructor<?> constructor
                    && Nullness.forParameter(constructor.getParameters()[parameter.getIndex()]) == Nullness.NON_NULL) {
                return JsonSetter.Value.construct(Nulls.FAIL, Nulls.FAIL);
            }
            return super.findSetterInfo(config, member);
        }
    }
}
