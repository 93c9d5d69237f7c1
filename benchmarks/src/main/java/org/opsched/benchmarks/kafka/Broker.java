package org.opsched.benchmarks.kafka;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.flink.util.FileUtils;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.Uuid;

/** A Kafka cluster of one process, which listens on the loopback address only. */
public final class Broker implements AutoCloseable {
  private static final String LOOPBACK = "127.0.0.1";
  private static final Duration PATIENCE = Duration.ofSeconds(90);

  private final Path directory = Files.createTempDirectory("opsched-kafka");
  private final Path log = directory.resolve("log");
  private final int port = freePort();
  private final Process process;
  private final Admin admin;

  public Broker() throws Exception {
    String settings = Files.write(directory.resolve("server.properties"), settings()).toString();
    Process formatting =
        start("kafka.tools.StorageTool", "format", "-t", "" + Uuid.randomUuid(), "-c", settings);
    if (formatting.waitFor() != 0) {
      throw new IllegalStateException("cannot format Kafka's storage:\n" + Files.readString(log));
    }
    process = start("kafka.Kafka", settings);
    Runtime.getRuntime().addShutdownHook(new Thread(this::stop));
    awaitListening();
    admin = Admin.create(Map.of("bootstrap.servers", address()));
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  private List<String> settings() throws IOException {
    String controller = LOOPBACK + ":" + freePort();
    return List.of(
        "process.roles=broker,controller",
        "node.id=1",
        "listeners=PLAINTEXT://" + address() + ",CONTROLLER://" + controller,
        "controller.listener.names=CONTROLLER",
        "controller.quorum.voters=1@" + controller,
        "log.dirs=" + directory.resolve("data"),
        "log.retention.ms=-1", // the events' times are long past
        "offsets.topic.num.partitions=1",
        "offsets.topic.replication.factor=1",
        "transaction.state.log.num.partitions=1",
        "transaction.state.log.replication.factor=1",
        "transaction.state.log.min.isr=1");
  }

  private Process start(String mainClass, String... arguments) throws IOException {
    return ChildJvm.running(mainClass, List.of(arguments))
        .redirectErrorStream(true)
        .redirectOutput(log.toFile())
        .start();
  }

  private void awaitListening() throws Exception {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (process.isAlive() && Instant.now().isBefore(deadline)) {
      try {
        new Socket(InetAddress.getLoopbackAddress(), port).close();
        return;
      } catch (ConnectException e) {
        Thread.sleep(100);
      }
    }
    throw new IllegalStateException("Kafka did not start:\n" + Files.readString(log));
  }

  String address() {
    return LOOPBACK + ":" + port;
  }

  Admin admin() {
    return admin;
  }

  public Topic createTopic(String name) throws Exception {
    admin.createTopics(List.of(new NewTopic(name, Topic.PARTITIONS, (short) 1))).all().get();
    return new Topic(this, name);
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
    stop();
  }

  private synchronized void stop() {
    process.destroyForcibly().onExit().join();
    try {
      FileUtils.deleteDirectory(directory.toFile());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
