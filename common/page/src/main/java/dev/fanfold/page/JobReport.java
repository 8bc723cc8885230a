package dev.fanfold.page;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.fanfold.page.chart.AttemptSource;
import dev.fanfold.page.chart.ChartCache;
import dev.fanfold.page.chart.JobCharts;
import dev.fanfold.runtime.JobHistory;
import dev.fanfold.scheduler.status.Failure;
import dev.fanfold.scheduler.status.JobStatus;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.Locale;
import org.thymeleaf.TemplateEngine;
import org.thymeleaf.context.Context;
import org.thymeleaf.templateresolver.ClassLoaderTemplateResolver;

/** A job's page as one document, which has no script and loads nothing. */
public final class JobReport {
    /** With no page of a task or of attempts to turn to, it shows more of both than the dashboard's page. */
    private static final int LOG_LINES = 200;

    private static final int IRREGULAR_ATTEMPTS = 200;

    private static final String MARK = "<meta name=\"generator\" content=\"Fanfold\">";
    private static final int HEAD_BYTES = 256;

    private JobReport() {}

    public static String of(JobHistory history, Instant now) throws IOException {
        JobStatus job = history.job();
        Failure failure = job.failure();
        AttemptSource attempts = AttemptSource.of(history.attempts());
        JobCharts charts = JobCharts.of(job, attempts, now, IRREGULAR_ATTEMPTS).orElse(null);

        Context model = new Context(Locale.ROOT);
        model.setVariable("format", Format.alone(now));
        model.setVariable("job", job);
        model.setVariable("notes", job.notes());
        model.setVariable("cause", failure == null ? null : FailureText.of(failure, history.failureLog(), LOG_LINES));
        model.setVariable("drawing", new ChartCache.View(charts, false));
        model.setVariable("facts", Fact.about(history.spec()));
        model.setVariable("styles", styles("page.css") + styles("charts.css"));
        return templates().process("report", model);
    }

    /** Returns whether a file's content starts as a report does. */
    public static boolean isOne(InputStream content) throws IOException {
        return new String(content.readNBytes(HEAD_BYTES), UTF_8).contains(MARK);
    }

    private static TemplateEngine templates() {
        ClassLoaderTemplateResolver resolver = new ClassLoaderTemplateResolver(JobReport.class.getClassLoader());
        resolver.setPrefix("templates/");
        resolver.setSuffix(".html");
        resolver.setCharacterEncoding(UTF_8.name());
        TemplateEngine engine = new TemplateEngine();
        engine.setTemplateResolver(resolver);
        return engine;
    }

    private static String styles(String name) throws IOException {
        try (InputStream in = requireNonNull(JobReport.class.getResourceAsStream("/static/ui/assets/" + name))) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}
