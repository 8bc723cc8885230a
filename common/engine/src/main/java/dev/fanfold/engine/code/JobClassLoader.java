package dev.fanfold.engine.code;

import dev.fanfold.api.Job;
import java.net.URL;
import java.net.URLClassLoader;

/** Loads a job's jars. Of Fanfold it shows only the API, so a job can bring its own version of any library. */
final class JobClassLoader extends URLClassLoader {
    private static final String API_PREFIX = Job.class.getPackageName() + ".";

    static {
        registerAsParallelCapable();
    }

    JobClassLoader(URL[] jars) {
        super(jars, getPlatformClassLoader());
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        return name.startsWith(API_PREFIX)
                ? Class.forName(name, false, Job.class.getClassLoader())
                : super.loadClass(name, resolve);
    }
}
