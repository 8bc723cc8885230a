package dev.fanfold.storage.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Predicate;
import software.amazon.awssdk.http.AbortableInputStream;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.HttpExecuteResponse;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.SdkHttpResponse;

/** The network between the SDK and a real store, which spoils the requests that it is told to, in order. */
final class FaultyHttp implements SdkHttpClient {
    /** What happens instead of a request's plain course. */
    interface Fault {
        HttpExecuteResponse spoil(ExecutableHttpRequest request) throws IOException;
    }

    static final Fault SLOW_DOWN = answer(503, "<Error><Code>SlowDown</Code><Message>Slow down</Message></Error>");
    static final Fault SERVER_ERROR = answer(500, "<Error><Code>InternalError</Code><Message>Oops</Message></Error>");

    static final Fault ANSWER_LOST = request -> {
        request.call().responseBody().ifPresent(AbortableInputStream::abort);
        throw new IOException("Connection reset");
    };

    static final Fault BODY_CUT = request -> {
        HttpExecuteResponse response = request.call();
        try (InputStream body = response.responseBody().orElseThrow()) {
            return response(response.httpResponse(), body.readNBytes(1000));
        }
    };

    private record Planned(Predicate<SdkHttpRequest> when, Fault fault) {}

    private final SdkHttpClient real = Clients.http();
    private final Queue<Planned> planned = new ConcurrentLinkedQueue<>();

    static Fault answer(int status, String xml) {
        return request -> response(SdkHttpResponse.builder().statusCode(status).build(), xml.getBytes(UTF_8));
    }

    private static HttpExecuteResponse response(SdkHttpResponse head, byte[] body) {
        return HttpExecuteResponse.builder()
                .response(head)
                .responseBody(AbortableInputStream.create(new ByteArrayInputStream(body)))
                .build();
    }

    /** Plans faults for the next requests that have a method and, unless it is empty, a query parameter. */
    void plan(String method, String parameter, Fault... faults) {
        for (Fault fault : faults) {
            planned.add(new Planned(
                    request -> request.method().name().equals(method)
                            && (parameter.isEmpty()
                                    || request.rawQueryParameters().containsKey(parameter)),
                    fault));
        }
    }

    int faultsLeft() {
        return planned.size();
    }

    @Override
    public ExecutableHttpRequest prepareRequest(HttpExecuteRequest request) {
        ExecutableHttpRequest plain = real.prepareRequest(request);
        Planned next = planned.peek();
        if (next == null || !next.when().test(request.httpRequest())) {
            return plain;
        }
        planned.remove();
        return new ExecutableHttpRequest() {
            @Override
            public HttpExecuteResponse call() throws IOException {
                return next.fault().spoil(plain);
            }

            @Override
            public void abort() {
                plain.abort();
            }
        };
    }

    @Override
    public void close() {
        real.close();
    }
}
