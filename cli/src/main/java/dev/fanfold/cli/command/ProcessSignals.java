package dev.fanfold.cli.command;

import java.lang.reflect.Proxy;
import java.util.Arrays;

/**
 * Signals through {@code sun.misc.Signal}, which the JDK keeps for this use, since a shutdown hook cannot tell one
 * signal from another. It is reached by reflection because {@code javac --release} does not always offer it.
 */
final class ProcessSignals implements Signals {
    private static final String HANDLER = "sun.misc.SignalHandler";

    @Override
    public void handle(Signal signal, Runnable action) {
        try {
            Class<?>[] type = {Class.forName(HANDLER)};
            install(signal, Proxy.newProxyInstance(getClass().getClassLoader(), type, (proxy, method, arguments) -> {
                action.run();
                return null;
            }));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("This JVM cannot handle SIG" + signal + ".", e);
        }
    }

    @Override
    public void ignore(Signal signal) {
        try {
            install(signal, Class.forName(HANDLER).getField("SIG_IGN").get(null));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("This JVM cannot ignore SIG" + signal + ".", e);
        }
    }

    @Override
    public Registration beforeForcedExit(Runnable action) {
        Thread owner = Thread.currentThread();
        Thread hook = new Thread(
                () -> {
                    boolean exitCalled = anotherThreadCallsExit(owner);
                    action.run();
                    if (exitCalled) {
                        // The status that the job chose may be 0, which would pass for success.
                        System.err.println("fanfold: The job's code called System.exit. Throw an exception instead.");
                        Runtime.getRuntime().halt(ExitStatus.FAILURE.code());
                    }
                },
                "forced-exit");
        Runtime.getRuntime().addShutdownHook(hook);
        return () -> {
            try {
                Runtime.getRuntime().removeShutdownHook(hook);
            } catch (IllegalStateException exiting) {
                // The hook is running, and the process ends with it.
            }
        };
    }

    private static boolean anotherThreadCallsExit(Thread owner) {
        return Thread.getAllStackTraces().entrySet().stream()
                .filter(stack -> !stack.getKey().equals(owner))
                .flatMap(stack -> Arrays.stream(stack.getValue()))
                .anyMatch(frame -> frame.getClassName().equals("java.lang.Runtime")
                        && frame.getMethodName().equals("exit"));
    }

    private static void install(Signal signal, Object handler) throws ReflectiveOperationException {
        Class<?> type = Class.forName("sun.misc.Signal");
        type.getMethod("handle", type, Class.forName(HANDLER))
                .invoke(null, type.getConstructor(String.class).newInstance(signal.name()), handler);
    }
}
