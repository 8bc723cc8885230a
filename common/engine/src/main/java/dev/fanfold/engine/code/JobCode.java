package dev.fanfold.engine.code;

import static java.util.Objects.requireNonNull;

import dev.fanfold.api.Job;
import dev.fanfold.api.unstable.describe.InstalledJobs;
import dev.fanfold.api.unstable.describe.JobDescription;
import dev.fanfold.engine.task.Residents;
import dev.fanfold.protocol.Attachment;
import dev.fanfold.protocol.JobSpec;
import dev.fanfold.protocol.RefusedException;
import java.io.Closeable;
import java.io.IOException;
import java.lang.ref.SoftReference;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One job's classes, side files and residents, which all its tasks in this process share. */
public final class JobCode implements Closeable {
    private final String jobId;
    private final String name;
    private final List<Closeable> owned = new ArrayList<>();
    private final Map<String, Path> sideFiles = new TreeMap<>();
    private final URL[] jars;
    private final Residents residents;

    /** Between the job's tasks the collector may take its classes, so that their static fields starve no other job. */
    private SoftReference<@Nullable JobClassLoader> classes = new SoftReference<>(null);

    /** Gives a local copy of an attachment. */
    @FunctionalInterface
    interface Copies {
        Loan<LocalCopy> of(Attachment attachment) throws IOException;
    }

    JobCode(String jobId, JobSpec spec, Copies copies, Residents residents) throws IOException {
        this.residents = residents;
        owned.add(residents);
        this.jobId = jobId;
        name = spec.job();
        jars = new URL[spec.jars().size()];
        try {
            for (Attachment file : spec.files()) {
                if (sideFiles.put(file.name(), borrow(copies, file)) != null) {
                    throw new RefusedException("Two side files are called " + file.name() + ". Rename one.");
                }
            }
            for (int i = 0; i < jars.length; i++) {
                jars[i] = borrow(copies, spec.jars().get(i)).toUri().toURL();
            }
        } catch (IOException | RuntimeException e) {
            close();
            throw e;
        }
    }

    public Map<String, Path> sideFiles() {
        return Collections.unmodifiableMap(sideFiles);
    }

    public Residents residents() {
        return residents;
    }

    /** Returns the loader of the job's jars, or null if it has none. It stays the same while anyone holds it. */
    public synchronized @Nullable ClassLoader classLoader() {
        JobClassLoader loader = classes.get();
        if (loader == null && jars.length > 0) {
            loader = new JobClassLoader(jobId, jars);
            classes = new SoftReference<>(loader);
        }
        return loader;
    }

    /** Returns a new instance of the job. What its constructor throws is thrown as it is. */
    public Job newJob() throws Throwable {
        ClassLoader loader = classLoader();
        return loader == null ? builtIn() : construct(loader);
    }

    @Override
    public synchronized void close() throws IOException {
        JobClassLoader loader = classes.get();
        if (loader != null) {
            loader.close();
        }
        for (Closeable resource : owned) {
            resource.close();
        }
    }

    private Path borrow(Copies copies, Attachment attachment) throws IOException {
        Loan<LocalCopy> loan = copies.of(attachment);
        owned.add(loan);
        return loan.value().path();
    }

    private Job builtIn() {
        JobDescription job = InstalledJobs.find(name);
        if (job == null) {
            throw new RefusedException("There is no job called '" + name + "'. The built-in jobs are "
                    + String.join(", ", InstalledJobs.names()) + ". For a class of your own, add --jar FILE.");
        }
        return job.newJob();
    }

    private Job construct(ClassLoader loader) throws Throwable {
        try {
            Class<?> type = Class.forName(name, true, loader);
            if (!Job.class.isAssignableFrom(type)) {
                throw new RefusedException("The class " + name + " does not implement " + Job.class.getName() + ".");
            }
            Constructor<? extends Job> constructor = type.asSubclass(Job.class).getDeclaredConstructor();
            constructor.setAccessible(true);
            return constructor.newInstance();
        } catch (ClassNotFoundException e) {
            throw new RefusedException(
                    "The job's jars have no class " + name + ". Give its full name, with the package.");
        } catch (UnsupportedClassVersionError e) {
            throw new RefusedException("The class " + name + " needs a newer Java than "
                    + Runtime.version().feature() + ", which runs it here. Compile it with --release "
                    + Runtime.version().feature() + ".");
        } catch (InvocationTargetException e) {
            throw requireNonNull(e.getCause());
        } catch (ReflectiveOperationException e) {
            throw new RefusedException(
                    "The class " + name + " must have a constructor without arguments, and not be abstract.");
        }
    }
}
