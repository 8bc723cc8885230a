package dev.fanfold.coordinator.rest;

import static java.util.Objects.requireNonNull;

import dev.fanfold.api.unstable.describe.InstalledJobs;
import dev.fanfold.api.unstable.describe.JobDescription;
import dev.fanfold.api.unstable.describe.Option;
import dev.fanfold.api.unstable.describe.Option.Trait;
import io.swagger.v3.oas.models.Components;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.media.ArraySchema;
import io.swagger.v3.oas.models.media.BooleanSchema;
import io.swagger.v3.oas.models.media.IntegerSchema;
import io.swagger.v3.oas.models.media.ObjectSchema;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.media.StringSchema;
import org.springdoc.core.customizers.OpenApiCustomizer;

/** Gives the OpenAPI document each built-in job's parameters, as a schema such as {@code sort.params}. */
final class ParameterSchemas implements OpenApiCustomizer {
    @Override
    public void customise(OpenAPI document) {
        Components components = document.getComponents();
        Schema<?> request = requireNonNull(components.getSchemas().get("JobRequest"));
        Schema<?> ofAClass = requireNonNull(request.getProperties().get("params"));
        Schema<?> params = new Schema<>().description(ofAClass.getDescription());
        for (JobDescription job : InstalledJobs.all()) {
            String name = job.name() + ".params";
            components.addSchemas(name, schemaOf(job));
            params.addAnyOfItem(new Schema<>().$ref(Components.COMPONENTS_SCHEMAS_REF + name));
        }
        params.addAnyOfItem(ofAClass.description("The parameters of a class"));
        request.addProperty("params", params);
    }

    private static Schema<?> schemaOf(JobDescription job) {
        Schema<?> schema = new ObjectSchema().description(job.summary());
        for (Option<?> option : job.options()) {
            if (option.is(Trait.INTERNAL)) {
                continue;
            }
            Schema<?> value =
                    option.is(Trait.REPEATED) ? new ArraySchema().items(oneValueOf(option)) : oneValueOf(option);
            schema.addProperty(option.name(), value.description(option.help()));
            // A second input may stand among the inputs instead.
            if (option.is(Trait.REQUIRED) && option.kind() != Option.Kind.INPUT) {
                schema.addRequiredItem(option.name());
            }
        }
        return schema;
    }

    private static Schema<?> oneValueOf(Option<?> option) {
        Schema<?> schema = switch (option.kind()) {
            case FLAG -> new BooleanSchema();
            case NUMBER -> new IntegerSchema().format("int64");
            case CHOICE -> new StringSchema()._enum(option.choices());
            case TEXT, COMMAND, PATH, INPUT -> new StringSchema();
        };
        if (option.defaultText() != null) {
            schema.setDefault(option.defaultText());
        }
        return schema;
    }
}
