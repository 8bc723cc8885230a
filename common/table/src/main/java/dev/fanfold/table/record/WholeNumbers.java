package dev.fanfold.table.record;

import java.math.BigDecimal;
import java.util.Map;
import java.util.function.Function;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.deser.ValueDeserializerModifier;
import tools.jackson.databind.deser.std.DelegatingDeserializer;

/** Lets a JSON {@code 5.0} fill an int or a long. Jackson's own setting for that would also cut 5.7 to 5. */
final class WholeNumbers extends ValueDeserializerModifier {
    private static final long serialVersionUID = 1;
    private static final Map<Class<?>, Function<BigDecimal, Object>> CONVERSIONS = Map.of(
            long.class, BigDecimal::longValueExact,
            Long.class, BigDecimal::longValueExact,
            int.class, BigDecimal::intValueExact,
            Integer.class, BigDecimal::intValueExact);

    @Override
    public ValueDeserializer<?> modifyDeserializer(
            DeserializationConfig config, BeanDescription.Supplier type, ValueDeserializer<?> standard) {
        Function<BigDecimal, Object> conversion = CONVERSIONS.get(type.getBeanClass());
        return conversion == null ? standard : new Exact(standard, conversion);
    }

    private static final class Exact extends DelegatingDeserializer {
        private final Function<BigDecimal, Object> conversion;

        Exact(ValueDeserializer<?> standard, Function<BigDecimal, Object> conversion) {
            super(standard);
            this.conversion = conversion;
        }

        @Override
        protected ValueDeserializer<?> newDelegatingInstance(ValueDeserializer<?> standard) {
            return new Exact(standard, conversion);
        }

        @Override
        public Object deserialize(JsonParser parser, DeserializationContext context) {
            if (!parser.hasToken(JsonToken.VALUE_NUMBER_FLOAT)) {
                return super.deserialize(parser, context);
            }
            try {
                return conversion.apply(parser.getDecimalValue());
            } catch (ArithmeticException | NumberFormatException inexact) {
                return context.reportInputMismatch(
                        this,
                        "%s is not a whole number that fits %s.",
                        parser.getString(),
                        handledType().getSimpleName());
            }
        }
    }
}
