package dev.fanfold.coordinator.rest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfold.cluster.token.AccessToken;
import dev.fanfold.cluster.token.TokenSecurity;
import dev.fanfold.coordinator.job.JobLogs;
import dev.fanfold.coordinator.job.JobService;
import dev.fanfold.coordinator.leader.ActiveCoordinator;
import dev.fanfold.coordinator.result.Results;
import dev.fanfold.coordinator.upload.Uploads;
import dev.fanfold.storage.Storage;
import dev.fanfold.storage.Storages;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.TestConfiguration;
import org.springframework.boot.webmvc.test.autoconfigure.WebMvcTest;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.http.HttpMethod;
import org.springframework.http.MediaType;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import org.springframework.test.web.servlet.assertj.MockMvcTester;
import org.springframework.test.web.servlet.assertj.MockMvcTester.MockMvcRequestBuilder;
import org.springframework.web.servlet.mvc.method.RequestMappingInfo;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;

/** The web layer of a coordinator that is a standby: whatever is not refused earlier ends in a 503. */
@WebMvcTest(
        controllers = {JobsController.class, ResultsController.class, UploadsController.class},
        properties = {"fanfold.limits.request-size=1KB", "fanfold.limits.upload-size=1KB"})
@Import({TokenSecurity.class, ActiveCoordinator.class, JobService.class, JobLogs.class, Results.class, Uploads.class})
class RestRefusalsTest {
    @TempDir
    static Path directory;

    @Autowired
    MockMvcTester mvc;

    @DynamicPropertySource
    static void useDirectory(DynamicPropertyRegistry settings) {
        settings.add("fanfold.directory", () -> directory.toString());
    }

    @Test
    void everyRouteWantsTheToken(@Autowired RequestMappingHandlerMapping routes) {
        List<RequestMappingInfo> api = routes.getHandlerMethods().keySet().stream()
                .filter(route -> route.getPatternValues().iterator().next().startsWith("/api"))
                .toList();
        assertThat(api).hasSizeGreaterThan(10);

        for (RequestMappingInfo route : api) {
            HttpMethod method =
                    route.getMethodsCondition().getMethods().iterator().next().asHttpMethod();
            String path = route.getPatternValues().iterator().next().replaceAll("\\{\\w+}", "x");
            for (String credentials : List.of("", "Bearer ", "Bearer wrong", "Basic sesame", "sesame")) {
                assertProblem(mvc.method(method).uri(path).header("Authorization", credentials), 401, "token");
            }
            assertThat(request(method, path).exchange().getResponse().getStatus())
                    .isIn(400, 200, 503);
        }
    }

    @Test
    void aStandbySaysSo() {
        assertProblem(submit("{\"job\": \"wordcount\", \"inputs\": [\"/data\"]}"), 503, "standby");
        assertThat(request(HttpMethod.GET, "/api/jobs?state=running"))
                .hasStatus(503)
                .hasHeader("Retry-After", "1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {}                                                     | 'job' is missing
            {"job": "a", "name": "x\\ny"}                           | 'name' must be one line
            {"job": "a", "inputs": ["data"]}                       | The path 'data' is relative
            {"job": "a", "output": "out"}                          | The path 'out' is relative
            {"job": "a", "output": "/a\\u0000"}                     | 'output' is not a usable path
            {"job": "a", "inputs": [{"location": "file:///a/b"}]}  | named by its SHA-256
            {"job": "sort", "params": {"revers": true}}            | sort has no parameter 'revers'. It takes
            {"job": "sort", "params": {"reverse": "yes"}}          | --reverse: 'yes' is not true or false.
            {"job": "groupby", "params": {"by": "a", "top": 0}}    | --top: '0' is not a whole number from 1 up.
            {"job": "checksum", "params": {"root": ["/a", "/b"]}}  | --root may be given only once.
            {"job": "checksum", "params": {"check": "list"}}       | The path 'list' is relative
            {"job": "grep", "inputs": "/a"}                        | needs --regexp PATTERN
            {"job": "stream", "params": {"mapper": "a", "combiner": "b"}} | --combiner needs --reducer
            {"job": "a", "output": {"directory": "/a", "partBytes": 0}} | 'output.partBytes'
            {"job": "a", "policy": {"attempts": 0}}                | 'policy.attempts'
            {"job": "a", "policy": {"taskTimeout": "PT9999999999999H"}} | 'policy.taskTimeout'
            {"job": "a", "files": [{"name": "../a", "sha256": ""}]} | plain file name
            {"job": "a", "files": [{"name": "..", "sha256": ""}]}  | plain file name
            {"job": "a", "jars": [{"name": "/a", "sha256": ""}]}   | plain file name
            {"job": "a", "jars": [{"name": "", "sha256": ""}]}     | plain file name
            """)
    void aBadSubmissionIsExplained(String body, String detail) {
        assertProblem(submit(body), 400, detail);
    }

    @Test
    void anUploadMustComeBeforeItsJob() {
        assertProblem(
                submit("{\"job\": \"a\", \"jars\": [{\"name\": \"a.jar\", \"sha256\": \"" + "0".repeat(64) + "\"}]}"),
                400,
                "no upload");
        assertProblem(request(HttpMethod.GET, "/api/uploads/" + "0".repeat(64)), 404, "no upload");
    }

    @Test
    void whatIsTooLargeIsRefusedWithItsLimit() {
        assertProblem(request(HttpMethod.GET, "/api/uploads/" + "0".repeat(64) + "?bytes=1025"), 413, "upload-size");
        assertProblem(
                submit(" ".repeat(1025)), 413, "1024 bytes. The coordinator's setting is fanfold.limits.request-size");
        assertProblem(
                request(HttpMethod.POST, "/api/uploads").content(new byte[1025]), 413, "fanfold.limits.upload-size");
        assertThat(request(HttpMethod.POST, "/api/uploads").content(new byte[1024]))
                .hasStatusOk();
    }

    @Test
    void otherMistakesAreProblemsToo() {
        assertProblem(request(HttpMethod.GET, "/api/job"), 404, "no such route");
        assertProblem(
                request(HttpMethod.POST, "/api/uploads").contentType("multipart/form-data; boundary=x"),
                400,
                "--data-binary");
        assertProblem(request(HttpMethod.GET, "/api/jobs?size=1001"), 400, "from 1 to 1000");
        assertProblem(request(HttpMethod.GET, "/api/jobs?state=sleepy"), 400, "'state'");
        assertProblem(request(HttpMethod.PATCH, "/api/jobs"), 405, "PATCH");
    }

    private MockMvcRequestBuilder request(HttpMethod method, String path) {
        return mvc.method(method).uri(path).header("Authorization", "bearer sesame");
    }

    private MockMvcRequestBuilder submit(String body) {
        return request(HttpMethod.POST, "/api/jobs").content(body);
    }

    private static void assertProblem(MockMvcRequestBuilder request, int status, String detail) {
        assertThat(request.exchange())
                .hasStatus(status)
                .hasContentTypeCompatibleWith(MediaType.APPLICATION_PROBLEM_JSON)
                .bodyJson()
                .extractingPath("$.detail")
                .asString()
                .contains(detail);
    }

    @TestConfiguration(proxyBeanMethods = false)
    static class Parts {
        @Bean
        AccessToken token() {
            return AccessToken.of("sesame");
        }

        @Bean
        Storage storage() {
            return Storages.standard();
        }
    }
}
