package dev.fanfold.cluster.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fanfold.broker.EmbeddedBroker;
import dev.fanfold.protocol.message.AttemptId;
import dev.fanfold.protocol.message.Report;
import dev.fanfold.protocol.message.Stop;
import dev.fanfold.protocol.message.TaskMessage;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.amqp.core.Message;
import org.springframework.amqp.rabbit.connection.CachingConnectionFactory;
import org.springframework.amqp.rabbit.core.RabbitTemplate;

class BrokerTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    @TempDir
    static Path directory;

    private static EmbeddedBroker server;

    private final MeterRegistry meters = new SimpleMeterRegistry();
    private final List<Subscription> started = new ArrayList<>();
    private final BlockingQueue<Delivery<Report>> reports = new LinkedBlockingQueue<>();
    private final BlockingQueue<Delivery<TaskMessage>> tasks = new LinkedBlockingQueue<>();
    private final CachingConnectionFactory connections = connect("secret");
    private final Broker broker = new Broker(connections);
    private final Subscriptions subscriptions = new Subscriptions(broker, meters);
    private final CachingConnectionFactory operatorConnections = connect("secret");
    private final RabbitTemplate operator = new RabbitTemplate(operatorConnections);

    @BeforeAll
    static void startServer() throws IOException {
        server = EmbeddedBroker.start(0, "test", "secret", directory);
    }

    @AfterAll
    static void stopServer() {
        server.close();
    }

    @AfterEach
    void leaveNothing() throws IOException {
        started.forEach(subscription -> subscription.stop(PATIENCE));
        broker.declare(channel -> {});
        connections.destroy();
        Stream.of(Topology.TASKS, Topology.REPORTS, Topology.UNDECODABLE).forEach(this::delete);
        operatorConnections.destroy();
    }

    @Test
    void tasksForAMissingQueueArriveOnceAndInOrder() throws Exception {
        new BrokerTaskQueue(broker).publish(List.of(task(0), task(1), task(2)));
        assertThat(broker.waitingTasks()).isEqualTo(3);

        started.add(subscriptions.tasks(1, tasks::add));

        for (int index = 0; index < 3; index++) {
            Delivery<TaskMessage> delivery = next(tasks);
            assertThat(delivery.message()).isEqualTo(task(index));
            assertThat(delivery.redelivered()).isFalse();
            assertThat(broker.waitingTasks()).isEqualTo(2 - index);
            assertThat(tasks).as("a slot holds one task at a time").isEmpty();
            delivery.ack().run();
        }
    }

    @Test
    void aTaskThatRunsBesideAnIdleSlotIsNotWaiting() throws Exception {
        started.add(subscriptions.tasks(2, tasks::add));
        new BrokerTaskQueue(broker).publish(List.of(task(0)));

        next(tasks);

        assertThat(broker.waitingTasks()).isZero();
    }

    @Test
    void onlyTasksThatNoSlotHasReceivedAreWithdrawn() throws Exception {
        BrokerTaskQueue queue = new BrokerTaskQueue(broker);
        started.add(subscriptions.tasks(1, tasks::add));
        queue.publish(List.of(task(0), task(1), task(2), task(3)));
        Delivery<TaskMessage> running = next(tasks);
        operator.execute(channel -> {
            channel.basicGet(Topology.TASKS, false);
            return channel.basicRecover();
        });

        assertThat(queue.withdraw()).containsExactly(task(2).attempt(), task(3).attempt());

        running.ack().run();
        queue.publish(List.of(task(4)));
        assertThat(next(tasks).message()).isEqualTo(task(4));
    }

    @Test
    void aHeartbeatArrives() throws Exception {
        started.add(subscriptions.reports(1, reports::add));
        Report heartbeat = new Report.Heartbeat("w", 2, null, List.of());

        new BrokerReportQueue(broker).send(heartbeat);

        assertThat(next(reports).message()).isEqualTo(heartbeat);
    }

    @Test
    void aSlotThatLosesItsChannelFinishesAndReportsBeforeItConsumesAgain() throws Exception {
        BlockingQueue<String> story = new LinkedBlockingQueue<>();
        CompletableFuture<Void> finish = new CompletableFuture<>();
        started.add(subscriptions.tasks(1, delivery -> {
            story.add(delivery.redelivered() ? "redelivered" : "began");
            if (!delivery.redelivered()) {
                finish.join();
                story.add(Thread.currentThread().isInterrupted() ? "interrupted" : "ended");
            }
            delivery.ack().run();
        }));
        new BrokerTaskQueue(broker).publish(List.of(task(0)));
        assertThat(next(story)).isEqualTo("began");

        connections.resetConnection();
        new BrokerReportQueue(broker).sendConfirmed(new Report.Left("w"));
        finish.complete(null);

        assertThat(List.of(next(story), next(story))).containsExactly("ended", "redelivered");
        assertThat(operator.<Long>execute(channel -> channel.messageCount(Topology.REPORTS)))
                .isOne();
    }

    @Test
    void reportsThatWereNotAcknowledgedComeAgainAndTheOthersDoNot() throws Exception {
        Subscription first = subscriptions.reports(1, reports::add);
        List<Report> sent = IntStream.range(0, 40)
                .<Report>mapToObj(n -> new Report.Left("w" + n))
                .toList();
        broker.sendConfirmed(sent.stream().map(Envelope::lasting).toList());
        for (int n = 0; n < sent.size(); n++) {
            next(reports).ack().run();
        }
        new BrokerReportQueue(broker).sendConfirmed(new Report.Left("unstored"));
        assertThat(next(reports).redelivered()).isFalse();
        first.stop(PATIENCE);

        started.add(subscriptions.reports(2, reports::add));

        Delivery<Report> again = next(reports);
        assertThat(again.message()).isEqualTo(new Report.Left("unstored"));
        assertThat(again.redelivered()).isTrue();
    }

    @Test
    void theLatestTermGetsEveryReport() throws Exception {
        List<Delivery<Report>> predecessor = new CopyOnWriteArrayList<>();
        started.add(subscriptions.reports(1, predecessor::add));
        started.add(subscriptions.reports(2, reports::add));

        for (int n = 0; n < 4; n++) {
            new BrokerReportQueue(broker).sendConfirmed(new Report.Left("w" + n));
            assertThat(next(reports).message()).isEqualTo(new Report.Left("w" + n));
        }
        assertThat(predecessor).isEmpty();
    }

    @Test
    void anUndecodableMessageIsSetAsideAndTheNextOneIsDelivered() throws Exception {
        started.add(subscriptions.tasks(1, tasks::add));
        operator.send(Topology.TASKS, new Message("rubbish".getBytes(UTF_8)));

        Message aside = operator.receive(Topology.UNDECODABLE, PATIENCE.toMillis());
        new BrokerTaskQueue(broker).publish(List.of(task(0)));

        assertThat(aside.getBody()).asString(UTF_8).isEqualTo("rubbish");
        assertThat(aside.getMessageProperties().getHeaders()).containsEntry("fanfold-queue", Topology.TASKS);
        assertThat(next(tasks).message()).isEqualTo(task(0));
        assertThat(meters.counter("fanfold.messages.undecodable").count()).isEqualTo(1);
    }

    @Test
    void aBroadcastReachesEveryWorker() throws Exception {
        BlockingQueue<String> heard = new LinkedBlockingQueue<>();
        for (String worker : List.of("a", "b")) {
            started.add(subscriptions.broadcasts(worker, stop -> heard.add(worker), notice -> {}, echo -> {}));
        }

        new BrokerTaskQueue(broker).broadcast(new Stop(List.of(task(0).attempt())));

        assertThat(List.of(next(heard), next(heard))).containsExactlyInAnyOrder("a", "b");
    }

    @Test
    void aRefusedAccountIsAProblemThatNamesNoPassword() throws Exception {
        CachingConnectionFactory refused = connect("wrong-password");
        Broker outsider = new Broker(refused);
        Subscription waiting = new Subscriptions(outsider, meters).tasks(1, tasks::add);
        started.add(waiting);

        assertThat(outsider.problem().orElseThrow())
                .contains("127.0.0.1:" + server.port())
                .doesNotContain("wrong-password");
        assertThat(waiting.isListening()).isFalse();

        refused.setPassword("secret");
        await().atMost(PATIENCE).until(waiting::isListening);
        assertThat(outsider.problem()).isEmpty();
        waiting.stop(PATIENCE);
        refused.destroy();
    }

    private static CachingConnectionFactory connect(String password) {
        CachingConnectionFactory connections = new CachingConnectionFactory("127.0.0.1", server.port());
        connections.setUsername("test");
        connections.setPassword(password);
        return connections;
    }

    private void delete(String queue) {
        operator.execute(channel -> channel.queueDelete(queue));
    }

    private static TaskMessage task(int index) {
        return new TaskMessage(new AttemptId("j1", 1, index, 1), URI.create("file:///manifest"), 1, false, null, null);
    }

    private static <T> T next(BlockingQueue<T> queue) throws InterruptedException {
        return requireNonNull(queue.poll(PATIENCE.toSeconds(), TimeUnit.SECONDS), "Nothing came.");
    }
}
