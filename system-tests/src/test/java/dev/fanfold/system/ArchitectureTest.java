package dev.fanfold.system;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.fanfold.system.harness.Checkout;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the rules of docs/architecture.md against the compiled classes of every module. */
class ArchitectureTest {
    private static final String[] MODULES = {
        "common/api",
        "common/protocol",
        "common/storage",
        "common/engine",
        "common/scheduler",
        "common/runtime",
        "common/table",
        "common/jobs",
        "common/page",
        "broker",
        "cluster-common",
        "coordinator-app",
        "worker-app",
        "cli"
    };

    private static final JavaClasses CLASSES = new ClassFileImporter()
            .importPaths(Stream.of(MODULES)
                    .map(module -> Checkout.ROOT.resolve(module + "/target/classes"))
                    .toList());

    @ParameterizedTest(name = "{0} uses only: {1}")
    @CsvSource({
        "api, ''",
        "protocol, ''",
        "storage, protocol",
        "table, api",
        "engine, api table protocol storage",
        "scheduler, protocol",
        "runtime, api protocol storage engine scheduler",
        "jobs, api table",
        "page, api protocol storage scheduler runtime",
        "broker, ''",
        "cluster, protocol storage scheduler runtime",
        "coordinator, api table protocol storage scheduler runtime page cluster",
        "worker, protocol storage engine scheduler runtime cluster",
        "cli, api protocol storage scheduler runtime jobs page"
    })
    void dependenciesPointOneWay(String part, String uses) {
        noClasses()
                .that()
                .resideInAPackage(packageOf(part))
                .should()
                .dependOnClassesThat(JavaClass.Predicates.resideInAPackage("dev.fanfold..")
                        .and(JavaClass.Predicates.resideOutsideOfPackages(packagesOf(part + " " + uses))))
                .check(CLASSES);
    }

    @Test
    void everyClassBelongsToOneOfThoseParts() {
        classes()
                .should()
                .resideInAnyPackage(
                        packagesOf(
                                "api table protocol storage engine scheduler runtime jobs page broker cluster coordinator worker cli"))
                .check(CLASSES);
    }

    @Test
    void noPackagesFormACycle() {
        slices().matching("dev.fanfold.(**)").should().beFreeOfCycles().check(CLASSES);
    }

    @Test
    void theCoordinatorRunsNoJobsCode() {
        noClasses()
                .that()
                .resideInAPackage(packageOf("coordinator"))
                .should()
                .accessTargetWhere(DescribedPredicate.describe(
                        "it makes or defines a job",
                        access -> access.getTarget()
                                .getFullName()
                                .matches("dev\\.fanfold\\.api\\..*\\.(newJob|define)\\(.*")))
                .check(CLASSES);
    }

    @Test
    void noClassNamesOneOfHadoops() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.hadoop..")
                .check(CLASSES);
    }

    @Test
    void commonCodeAndTheCommandLineKnowNoSpringNoAmqpAndNoDatabase() {
        noClasses()
                .that()
                .resideInAnyPackage(packagesOf("api table protocol storage engine scheduler runtime jobs page cli"))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "org.springframework..",
                        "com.rabbitmq..",
                        "org.apache.qpid..",
                        "jakarta..",
                        "org.hibernate..",
                        "java.sql..")
                .check(CLASSES);
    }

    @Test
    void theApiAndTheSchedulerNeedNoLibrary() {
        classes()
                .that()
                .resideInAnyPackage(packagesOf("api protocol scheduler"))
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage("java..", "org.jspecify..", "dev.fanfold..")
                .check(CLASSES);
    }

    @Test
    void theSchedulerHasNoInputOutputThreadsOrChance() {
        noClasses()
                .that()
                .resideInAPackage(packageOf("scheduler"))
                .should()
                .dependOnClassesThat()
                .haveNameMatching(
                        "java\\.(io|nio\\.(file|channels)|net(?!\\.URI$)|util\\.(concurrent|logging|random))\\..*"
                                + "|java\\.lang\\.(Thread.*|Runtime|Process.*)|java\\.util\\.(Timer|.*Random|UUID)")
                .check(CLASSES);
    }

    @Test
    void theSchedulerReadsNoClock() {
        noClasses()
                .that()
                .resideInAPackage(packageOf("scheduler"))
                .should()
                .accessTargetWhere(DescribedPredicate.describe(
                        "it tells the time or the environment",
                        access -> access.getTarget()
                                .getFullName()
                                .matches("java\\.time\\.(Clock|InstantSource|\\w+\\.now).*"
                                        + "|java\\.lang\\.(System\\.(?!arraycopy)|Math\\.random).*")))
                .check(CLASSES);
    }

    private static String packageOf(String part) {
        return "dev.fanfold." + part + "..";
    }

    private static String[] packagesOf(String parts) {
        return Stream.of(parts.strip().split(" ", -1))
                .map(ArchitectureTest::packageOf)
                .toArray(String[]::new);
    }
}
