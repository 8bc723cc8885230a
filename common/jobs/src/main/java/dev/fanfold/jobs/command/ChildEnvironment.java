package dev.fanfold.jobs.command;

import dev.fanfold.api.Task;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** The variables that a command starts with. */
public final class ChildEnvironment {
    /** Holds the caller's own {@code LC_ALL}, or nothing, when the launcher has set another for the JVM. */
    private static final String CALLER_LOCALE = "FANFOLD_CALLER_LC_ALL";

    /** Is matched against a name in upper case with underscores, since Spring reads every such spelling. */
    private static final Pattern PRIVATE = Pattern.compile(String.join(
            "|",
            "^(FANFOLD|SPRING|SERVER_SSL|MANAGEMENT|RABBITMQ|POSTGRES|MINIO)_",
            "^AWS_(?!(DEFAULT_)?REGION$|ENDPOINT_URL|EC2_METADATA_DISABLED$)",
            "^_?(JAVA|JAVA_TOOL|JDK_JAVA)_OPT(ION)?S$",
            "PASSWORD|PASSWD|PASSPHRASE|SECRET|CREDENTIAL|(^|_)(TOKEN|PASS)(_|$)|(API|ACCESS|PRIVATE)_?KEY",
            // These would change how the scripts around the command run.
            "^(BASH_ENV|BASHOPTS|SHELLOPTS|POSIXLY_CORRECT|TMOUT)$"));

    private static final Pattern URL_WITH_PASSWORD = Pattern.compile("://[^/@:\\s]*:[^/@\\s]+@|[?&;](?i:password)=");

    private static final Pattern IDENTIFIER = Pattern.compile("[A-Za-z_]\\w*");
    private static final Pattern NO_NAME = Pattern.compile("[^A-Za-z0-9]");

    private ChildEnvironment() {}

    /** Takes from the worker's variables those that may hold a secret or are not its user's own, and adds the job's. */
    static void prepare(Map<String, String> variables, Map<String, String> ofJob) {
        String callerLocale = variables.get(CALLER_LOCALE);
        variables.entrySet().removeIf(variable -> isPrivate(variable.getKey(), variable.getValue()));
        if (callerLocale != null) {
            variables.compute("LC_ALL", (name, ours) -> callerLocale.isEmpty() ? null : callerLocale);
        }
        variables.putAll(ofJob);
    }

    private static boolean isPrivate(String name, String value) {
        return PRIVATE.matcher(nameFor(name).toUpperCase(Locale.ROOT)).find()
                || URL_WITH_PASSWORD.matcher(value).find();
    }

    static boolean isIdentifier(String name) {
        return IDENTIFIER.matcher(name).matches();
    }

    /** Returns the variable that holds one of Hadoop's job keys. */
    public static String nameFor(String key) {
        return NO_NAME.matcher(key).replaceAll("_");
    }

    /** Returns what Hadoop tells a command about its task, under the new names and the old. */
    static Map<String, String> describe(Task task) {
        boolean map = task.stage() == 1;
        String job = NO_NAME.matcher(task.jobId()).replaceAll("") + "_0001";
        String index = Integer.toString(task.index());
        String tip = job + (map ? "_m_" : "_r_") + "0".repeat(Math.max(0, 6 - index.length())) + index;
        Map<String, String> variables = new LinkedHashMap<>();
        put(variables, "job_" + job, "mapreduce_job_id", "mapred_job_id");
        put(variables, "task_" + tip, "mapreduce_task_id", "mapred_tip_id");
        put(variables, "attempt_" + tip + "_" + task.version(), "mapreduce_task_attempt_id", "mapred_task_id");
        put(variables, task.index(), "mapreduce_task_partition", "mapred_task_partition");
        put(variables, map, "mapreduce_task_ismap", "mapred_task_is_map");
        return variables;
    }

    static void put(Map<String, String> variables, Object value, String name, String oldName) {
        variables.put(name, value.toString());
        variables.put(oldName, value.toString());
    }
}
