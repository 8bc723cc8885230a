package dev.fanfold.system.reliability;

import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The runs that take too long for a test suite. Each exits with 0 only if every job gave the sequential result. */
@Command(
        name = "system-tests/reliability",
        subcommands = {FaultRun.class, Soak.class, FaultCost.class},
        mixinStandardHelpOptions = true,
        showDefaultValues = true,
        scope = CommandLine.ScopeType.INHERIT)
public final class Reliability {
    private Reliability() {}

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Reliability())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    static void say(String line) {
        System.out.println(line);
    }
}
