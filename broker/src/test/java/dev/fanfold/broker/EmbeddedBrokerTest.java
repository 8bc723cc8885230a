package dev.fanfold.broker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.MessageProperties;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedBrokerTest {
    @TempDir
    static Path directory;

    private static EmbeddedBroker broker;

    @BeforeAll
    static void start() throws IOException {
        broker = EmbeddedBroker.start(0, "ann", "right", directory);
    }

    @AfterAll
    static void stop() {
        broker.close();
    }

    @Test
    void carriesAConfirmedMessageThroughAQueueDeclaredForRabbitMq() throws Exception {
        try (Connection connection = connect("ann", "right")) {
            Channel channel = connection.createChannel();
            channel.queueDeclare("tasks", true, false, false, Map.of("x-queue-type", "classic"));
            channel.confirmSelect();
            channel.basicPublish("", "tasks", MessageProperties.PERSISTENT_BASIC, "map-1".getBytes(UTF_8));
            channel.waitForConfirmsOrDie(60_000);

            assertThat(channel.basicGet("tasks", true).getBody())
                    .asString(UTF_8)
                    .isEqualTo("map-1");
        }
    }

    @Test
    void doesNotTakeATimeToLiveForAnInstantLongPast() throws Exception {
        try (Connection connection = connect("ann", "right")) {
            Channel channel = connection.createChannel();
            channel.queueDeclare("reports", true, false, false, Map.of());
            channel.confirmSelect();
            channel.basicPublish(
                    "",
                    "reports",
                    MessageProperties.BASIC.builder().expiration("30000").build(),
                    new byte[1]);
            channel.waitForConfirmsOrDie(60_000);

            assertThat(channel.basicGet("reports", true)).isNotNull();
        }
    }

    @Test
    void refusesEveryOtherAccount() {
        assertThatThrownBy(() -> connect("ann", "wrong")).isInstanceOf(IOException.class);
        assertThatThrownBy(() -> connect("guest", "guest")).isInstanceOf(IOException.class);
    }

    @Test
    void failsToStartOnATakenPort() {
        assertThatThrownBy(() -> EmbeddedBroker.start(broker.port(), "ann", "right", directory))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("127.0.0.1:" + broker.port());
    }

    private static Connection connect(String user, String password) throws Exception {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setHost("127.0.0.1");
        factory.setPort(broker.port());
        factory.setUsername(user);
        factory.setPassword(password);
        return factory.newConnection();
    }
}
