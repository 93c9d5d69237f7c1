package org.opsched.benchmarks.flink;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.util.FileUtils;

/**
 * A JobManager and two TaskManager processes on the loopback address. TaskManager k is pinned to
 * core k, has two slots, and is named mk. Flink balances the slots. All have opsched's Flink jar,
 * and not the library.
 */
public final class LocalCluster implements AutoCloseable {
  public static final int MACHINES = 2;
  public static final int SLOTS = 2 * MACHINES;

  private static final String LOOPBACK = "127.0.0.1";
  private static final Duration PATIENCE = Duration.ofSeconds(90);

  public final Path directory = Files.createTempDirectory("opsched-flink");
  private final int rpcPort = freePort();
  private final int restPort = freePort();
  private final HttpClient http =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .proxy(HttpClient.Builder.NO_PROXY)
          .build();
  private final List<Process> taskManagers = new CopyOnWriteArrayList<>();
  private final List<Process> started = new CopyOnWriteArrayList<>();
  private final List<Brake> brakes;
  private final Process jobManager;
  private final Brake jobManagerBrake;

  public LocalCluster() throws Exception {
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    // Without the optimising compiler, a new JobManager soon leaves the cores to the job.
    jobManager =
        start(
            "jobmanager",
            List.of(),
            "-XX:TieredStopAtLevel=1",
            "org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint",
            Map.of("taskmanager.load-balance.mode", "SLOTS"));
    jobManagerBrake = new Brake(jobManager);
    for (int machine = 0; machine < MACHINES; machine++) {
      Map<String, String> own =
          new TreeMap<>(
              Map.of(
                  "external-resources",
                  "m" + machine,
                  "external-resource.m" + machine + ".amount",
                  "1"));
      taskManagers.add(
          start(
              "m" + machine,
              List.of("taskset", "-c", "" + machine),
              "-Xmn256m",
              "org.apache.flink.runtime.taskexecutor.TaskManagerRunner",
              own));
    }
    brakes = taskManagers.stream().map(Brake::new).toList();
    awaitFreeSlots();
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  private Map<String, String> settings() {
    Map<String, String> settings = new TreeMap<>();
    Stream.of(
            "rest.address",
            "rest.bind-address",
            "jobmanager.bind-host",
            "jobmanager.rpc.address",
            "taskmanager.bind-host",
            "taskmanager.host")
        .forEach(key -> settings.put(key, LOOPBACK));
    settings.put("jobmanager.rpc.port", "" + rpcPort);
    settings.put("rest.port", "" + restPort);
    settings.put("io.tmp.dirs", directory.toString());
    settings.put("web.tmpdir", directory.toString());
    settings.put("taskmanager.numberOfTaskSlots", "" + SLOTS / MACHINES);
    settings.put("taskmanager.cpu.cores", "1");
    Map.of(
            "task.heap.size",
            "768m",
            "task.off-heap.size",
            "0m",
            "framework.heap.size",
            "128m",
            "framework.off-heap.size",
            "128m",
            "managed.size",
            "128m",
            "network.min",
            "64m",
            "network.max",
            "64m",
            "jvm-metaspace.size",
            "256m",
            "jvm-overhead.min",
            "192m",
            "jvm-overhead.max",
            "192m")
        .forEach((part, size) -> settings.put("taskmanager.memory." + part, size));
    settings.put("pekko.ask.timeout", "60 s"); // a new JobManager on busy cores can take over 10
    // So that the TaskManagers soon find the JobManager, which starts beside them.
    settings.put("cluster.registration.max-timeout", "500 ms");
    settings.put("cluster.registration.error-delay", "200 ms");
    settings.put("cluster.registration.refused-registration-delay", "200 ms");
    settings.put("metrics.reporter.opsched.factory.class", "org.opsched.engine.flink.probe.Probe");
    settings.put("metrics.reporter.opsched.linger", "5 s"); // so that it is soon asleep again
    return settings;
  }

  private Process start(
      String name, List<String> prefix, String option, String main, Map<String, String> own)
      throws IOException {
    Path home = Files.createDirectories(directory.resolve(name));
    Map<String, String> settings = settings();
    settings.putAll(own);
    Files.write(
        home.resolve("config.yaml"),
        settings.entrySet().stream()
            .map(entry -> entry.getKey() + ": " + entry.getValue())
            .toList());
    List<String> command = new ArrayList<>(prefix);
    command.addAll(
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx1g",
            "-XX:+UseSerialGC",
            option,
            "-Djava.io.tmpdir=" + home,
            "--add-opens=java.base/java.util=ALL-UNNAMED",
            "--add-opens=java.base/java.lang=ALL-UNNAMED",
            "-cp",
            classPath(),
            main,
            "--configDir",
            home.toString()));
    Process process =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(home.resolve("log").toFile())
            .start();
    started.add(process);
    return process;
  }

  private static String classPath() {
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
        .map(entry -> entry.replaceFirst("(/opsched-[^/]*)\\.jar$", "$1-flink.jar"))
        .collect(Collectors.joining(File.pathSeparator));
  }

  public String url() {
    return "http://" + LOOPBACK + ":" + restPort;
  }

  /** Returns what a client needs to reach it. */
  public Map<String, String> address() {
    return Map.of("rest.address", LOOPBACK, "rest.port", "" + restPort);
  }

  /** Returns the CPU time that the TaskManagers' JIT compilers have used. */
  Duration compiling() throws IOException {
    requireAlive();
    long nanos = 0;
    for (Process process : taskManagers) {
      try (Stream<Path> threads = Files.list(Path.of("/proc", "" + process.pid(), "task"))) {
        nanos += threads.mapToLong(LocalCluster::nanosIfCompiler).sum();
      }
    }
    return Duration.ofNanos(nanos);
  }

  private static long nanosIfCompiler(Path thread) {
    try {
      return Files.readString(thread.resolve("comm")).contains("CompilerThre")
          ? Long.parseLong(Files.readString(thread.resolve("schedstat")).split(" ", -1)[0])
          : 0;
    } catch (IOException e) {
      return 0; // the thread has ended
    }
  }

  Brake brake(int machine) {
    return brakes.get(machine);
  }

  /** Stops all three processes. */
  void pause() {
    jobManagerBrake.press();
    brakes.forEach(Brake::press);
  }

  void resume() {
    jobManagerBrake.release();
    brakes.forEach(Brake::release);
  }

  JsonNode request(String method, String path) throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url() + path))
            .timeout(PATIENCE)
            .method(method, HttpRequest.BodyPublishers.noBody())
            .build();
    return new ObjectMapper()
        .readTree(http.send(request, HttpResponse.BodyHandlers.ofString()).body());
  }

  public void awaitFreeSlots() throws Exception {
    await(
        "free slots",
        () -> {
          try {
            JsonNode overview = request("GET", "/overview");
            return overview.path("slots-available").asInt() == SLOTS
                && overview.path("jobs-running").asInt() == 0;
          } catch (IOException e) {
            return false; // not listening yet
          }
        });
  }

  void await(String what, Callable<Boolean> condition) throws Exception {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!condition.call()) {
      requireAlive();
      if (System.nanoTime() > deadline) {
        throw new IllegalStateException("gave up waiting for " + what + ":\n" + logs());
      }
      Thread.sleep(50);
    }
  }

  private void requireAlive() throws IOException {
    for (Process process : started) {
      if (!process.isAlive()) {
        throw new IllegalStateException(
            "a Flink process has ended with status " + process.exitValue() + ":\n" + logs());
      }
    }
  }

  private String logs() throws IOException {
    StringBuilder text = new StringBuilder();
    for (String name : List.of("jobmanager", "m0", "m1")) {
      text.append(Files.readString(directory.resolve(name).resolve("log")));
    }
    return text.toString();
  }

  @Override
  public synchronized void close() {
    started.forEach(process -> process.destroyForcibly().onExit().join());
    try {
      FileUtils.deleteDirectory(directory.toFile());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
