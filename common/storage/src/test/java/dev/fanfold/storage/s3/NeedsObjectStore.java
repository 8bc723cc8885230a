package dev.fanfold.storage.s3;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** Marks tests that run under {@code .ci/object-store}, and never against a store beyond this machine. */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@EnabledIfEnvironmentVariable(named = "FANFOLD_TEST_S3", matches = "s3://.+/")
@EnabledIfEnvironmentVariable(named = "AWS_ENDPOINT_URL", matches = "http://127\\.0\\.0\\.1:\\d+")
public @interface NeedsObjectStore {}
