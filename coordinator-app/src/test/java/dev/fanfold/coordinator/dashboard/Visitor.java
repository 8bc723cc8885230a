package dev.fanfold.coordinator.dashboard;

import java.io.IOException;
import java.util.Map;
import org.jsoup.Connection;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.FormElement;

/** Someone whose browser keeps cookies and runs no scripts. */
final class Visitor {
    private final Connection session = Jsoup.newSession()
            .ignoreHttpErrors(true)
            .ignoreContentType(true)
            .maxBodySize(0)
            .timeout((int) WatchedCluster.PATIENCE.toMillis());
    private final String url;

    Visitor(WatchedCluster cluster) {
        url = cluster.url();
    }

    static Visitor signedIn(WatchedCluster cluster) throws IOException {
        Visitor visitor = new Visitor(cluster);
        send(visitor.page("/"), "form", Map.of("token", cluster.token));
        return visitor;
    }

    Connection request(String path) {
        return session.newRequest(url + path);
    }

    Document page(String path) throws IOException {
        return request(path).get();
    }

    /** Fills in a form and sends it. A check box takes any value. */
    static Document send(Document page, String selector, Map<String, String> entries) throws IOException {
        FormElement form = page.expectForm(selector);
        entries.forEach((name, value) -> {
            var field = form.expectFirst("[name=" + name + "]");
            if (field.nameIs("select")) {
                field.expectFirst("option:containsOwn(" + value + ")").attr("selected", true);
            } else {
                field.val(value).attr("checked", true);
            }
        });
        return form.submit().post();
    }

    static int status(Document page) {
        return page.connection().response().statusCode();
    }
}
