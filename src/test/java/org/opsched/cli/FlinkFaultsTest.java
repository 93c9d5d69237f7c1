package org.opsched.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.node.TextNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.opsched.engine.flink.Profiles;
import org.opsched.engine.flink.job.Readings;
import org.opsched.engine.flink.job.RecordJson;

/** Profiles a mock of Flink on the loopback address, in which a second passes with each reading. */
class FlinkFaultsTest {
  private static final String SECRET = "s3cret";
  private static final String ID = "0123456789abcdef0123456789abcdef";
  private static final String JOB = "/jobs/" + ID;
  private static final String CHAIN = JOB + "/vertices/" + ID;
  private static final long SECOND = 1_000_000_000;

  private static final Readings.Speed OLD_TEST = new Readings.Speed(0, 2, 500);

  private final Map<String, Supplier<String>> answers = new ConcurrentHashMap<>();
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private final AtomicLong seconds = new AtomicLong();
  private volatile int status = 200;
  private HttpServer server;
  private String url;

  @TempDir Path directory;

  @BeforeEach
  void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::answer);
    server.start();
    url = "http://127.0.0.1:" + server.getAddress().getPort();
    set("/jobs/overview", "{'jobs': [{'jid': '" + ID + "', 'name': 'job', 'state': 'RUNNING'}]}");
    String submission =
        RecordJson.write(Profiles.on(false, 1, 1).fixed("a", 1).fixed("b", 1).build().submission());
    answers.put(
        JOB + "/config",
        () ->
            "{\"execution-config\": {\"user-config\": {\"opsched.job\": "
                + new TextNode(submission)
                + "}}}");
    set(
        JOB,
        "{'state': 'RUNNING', 'vertices': [{'id': '"
            + ID
            + "', 'name': 'a -> b', 'maxParallelism': 128}]}");
    answers.put(CHAIN, () -> subtask(0));
    set(
        "/taskmanagers",
        "{'taskmanagers': [{'id': 'tm', 'slotsNumber': 3, 'totalResource': {'cpuCores': 3, 'taskHeapMemory': 300, 'extendedResources': {'m0': 1}}}]}");
    set(
        "/taskmanagers/tm",
        "{'allocatedSlots': [{'jobId': 'another', 'resource': {'cpuCores': 1, 'taskHeapMemory': 100}}]}");
    set("/jobmanager/config", "[]");
    set("/taskmanagers/tm/logs", "{}");
    set("/taskmanagers/tm2/logs", "{}");
    answers.put(
        "/taskmanagers/tm/metrics",
        () -> gauge(Readings.MACHINE_GAUGE, machine(seconds.incrementAndGet())));
    answers.put(CHAIN + "/metrics", () -> gauge("0.opsched", task(seconds.get(), 1000)));
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  private void set(String path, String json) {
    answers.put(path, () -> json.replace('\'', '"'));
  }

  private static String subtask(long attempt) {
    return "{\"subtasks\": [{\"subtask\": 0, \"status\": \"RUNNING\", \"taskmanager-id\": \"tm\", \"attempt\": "
        + attempt
        + "}]}";
  }

  private static String gauge(String name, String value) {
    return "[{\"id\": \"" + name + "\", \"value\": " + new TextNode(value) + "}]";
  }

  /** Two cores, of which tasks use three quarters of one. */
  private static String machine(long time) {
    return machine(time, "jvm", 1, OLD_TEST);
  }

  private static String machine(long time, String process, double pace, Readings.Speed test) {
    return RecordJson.write(
        new Readings.Machine(
            time * SECOND,
            process,
            time * SECOND * 3 / 4,
            0,
            0,
            0,
            0,
            0,
            time * SECOND * 3 / 4,
            test,
            new Readings.Laps(100 * time, 100 * time * pace * 400, 400)));
  }

  /** Half a core, of which the second operator has four fifths. */
  private static String task(long time, long rate) {
    return RecordJson.write(
        new Readings.Task(
            time * SECOND,
            0,
            time * SECOND / 2,
            0,
            Map.of(0, time, 1, 4 * time),
            Map.of(1, time * SECOND / 10),
            Map.of(),
            List.of(
                new Readings.Output(
                    0, 1, time * rate, new Readings.Trial(96, 2000, 3000, 500, false))),
            Map.of(0, Map.of(7, 3, 8, 2))));
  }

  private void answer(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getPath();
    requests.add(
        exchange.getRequestMethod()
            + " "
            + path
            + " "
            + exchange.getRequestHeaders().getFirst("Authorization"));
    String body = status == 200 ? answers.get(path).get() : "refused " + SECRET;
    if (body == null) {
      return; // never answers
    }
    exchange.getResponseHeaders().add("Location", url + "/elsewhere");
    exchange.sendResponseHeaders(status, 0);
    exchange.getResponseBody().write(body.getBytes(StandardCharsets.UTF_8));
    exchange.close();
  }

  private CliRun profile(String address, Object... options) {
    CliRun run =
        CliRun.of(
            Stream.concat(
                    Stream.of(
                        "flink",
                        "profile",
                        address,
                        "-o",
                        directory.resolve("profile.json"),
                        "--seconds",
                        0.1),
                    Stream.of(options))
                .toArray());
    assertThat(run.out() + run.err()).doesNotContain(SECRET);
    return run;
  }

  private void assertRefused(String message, Object... options) {
    CliRun run = profile(url, options);
    assertThat(run.err()).contains(message);
    assertThat(run.status()).isEqualTo(2);
    assertThat(directory.resolve("profile.json")).doesNotExist();
  }

  @Test
  void costsFollowFromTheReadings() throws IOException {
    Path headers =
        Files.writeString(
            directory.resolve("headers"), "\ufeffAuthorization: Bearer " + SECRET + "\r\n\r\n");
    var profile =
        profile(
                url + "/#/job/running/" + ID + "/overview",
                "--header",
                "@" + headers,
                "--format",
                "json")
            .json(0);
    assertThat(profile.path("operators").findValuesAsText("cost")).containsExactly("1E+2", "4E+2");
    assertThat(profile.at("/operators/1/waiting").asDouble()).isEqualTo(100);
    assertThat(profile.at("/edges/0/write").asDouble()).isEqualTo(1.65);
    assertThat(profile.at("/machines/0/speed").asDouble()).as("less the other job").isEqualTo(1.75);
    assertThat(profile.at("/machines/0/declared").toString())
        .contains("\"name\":\"m0\",\"named\":true,\"slots\":2", "\"heapMb\":199");
    assertThat(profile.at("/operators/0/splits").asInt()).as("of the larger topic").isEqualTo(3);
    assertThat(requests)
        .allMatch(request -> request.startsWith("GET ") && request.endsWith("Bearer " + SECRET));
    assertThat(directory.resolve("profile.json")).content().doesNotContain(SECRET);

    Path saved = directory.resolve("profile.json");
    assertThat(CliRun.of("flink", "advise", saved).out())
        .contains("job: leave it as it is", "bound");
    assertThat(CliRun.of("flink", "advise", saved, "--rate", 1000).out())
        .contains("leave it as it is", "need 1 TaskManager,");
    CliRun tooMuch = CliRun.of("flink", "advise", saved, "--rate", 5000, "--format", "json");
    assertThat(tooMuch.status()).isEqualTo(3);
    assertThat(tooMuch.json(0).at("/placed/bottleneck").asText()).isEqualTo("the thread of 'b'");
    assertThat(CliRun.of("flink", "advise", saved, "-o", saved).err())
        .contains("would overwrite the input");
  }

  @Test
  void comparisonAllowsForCoresThatHaveSlowed() throws IOException {
    assertThat(profile(url).status()).isZero();
    answers.put(
        "/taskmanagers/tm/metrics",
        () ->
            gauge(
                Readings.MACHINE_GAUGE, machine(seconds.incrementAndGet(), "jvm", 0.5, OLD_TEST)));
    answers.put(CHAIN + "/metrics", () -> gauge("0.opsched", task(seconds.get(), 500)));
    var cpu =
        CliRun.of(
                "flink",
                "compare",
                url,
                "--profile",
                directory.resolve("profile.json"),
                "--seconds",
                0.1,
                "--format",
                "json")
            .json(0)
            .at("/machines/0");
    assertThat(cpu.path("pace").asDouble()).isEqualTo(0.5);
    assertThat(cpu.path("measured").asDouble()).isEqualTo(0.5);
    assertThat(cpu.path("predicted").asDouble()).isCloseTo(0.5, within(1e-9));
  }

  @Test
  void aPassingSlowdownIsNeitherSkewNorASlowMachine() throws IOException {
    set(
        "/taskmanagers",
        "{'taskmanagers': [{'id': 'tm', 'slotsNumber': 3, 'totalResource': {'cpuCores': 3, 'taskHeapMemory': 300}}, {'id': 'tm2', 'slotsNumber': 3, 'totalResource': {'cpuCores': 3, 'taskHeapMemory': 300}}]}");
    set("/taskmanagers/tm", "{}");
    set("/taskmanagers/tm2", "{}");
    set(
        CHAIN,
        "{'subtasks': [{'subtask': 0, 'status': 'RUNNING', 'taskmanager-id': 'tm'}, {'subtask': 1, 'status': 'RUNNING', 'taskmanager-id': 'tm2'}]}");
    answers.put(
        "/taskmanagers/tm2/metrics",
        () ->
            gauge(
                Readings.MACHINE_GAUGE,
                machine(seconds.incrementAndGet(), "another", 0.25, OLD_TEST)));
    answers.put(
        CHAIN + "/metrics",
        () ->
            (gauge("0.opsched", task(seconds.get(), 1000))
                    + gauge("1.opsched", task(seconds.get(), 250)))
                .replace("][", ","));
    var profile = profile(url, "--format", "json").json(0);
    // Both use the same CPU time, and the slowed one gets a fifth of the work done in it.
    assertThat(profile.at("/operators/1/subtaskShares").toString()).isEqualTo("[0.8,0.2]");
    assertThat(profile.path("pace").asDouble()).isEqualTo(0.625);
    assertThat(profile.at("/machines/1/speed")).isEqualTo(profile.at("/machines/0/speed"));
  }

  /** An open dashboard keeps the probe awake, so it can serve a test from before the profile. */
  @Test
  void anEarlierSpeedTestDoesNotHideASlowdown() throws IOException {
    Readings.Speed slowed = new Readings.Speed(5 * SECOND, 1, 500);
    answers.put(
        "/taskmanagers/tm/metrics",
        () -> {
          long time = seconds.incrementAndGet();
          return gauge(
              Readings.MACHINE_GAUGE, machine(time, "jvm", 1, time < 5 ? OLD_TEST : slowed));
        });
    assertThat(profile(url, "--format", "json").json(0).at("/machines/0/speed").asDouble())
        .as("one core, less the other job")
        .isEqualTo(0.75);
  }

  @ParameterizedTest
  @CsvSource({
    "401, send credentials",
    "302, redirects are not followed",
    "404, check that this is Flink's dashboard",
    "500, see the JobManager's log"
  })
  void aRefusalIsExplained(int code, String message) {
    status = code;
    assertRefused(message, "--header", "Authorization: " + SECRET);
    assertThat(requests).hasSize(1);
  }

  @Test
  void badOptionsSendNothing() {
    assertRefused("write it as 'Name: value'", "--header", SECRET);
    assertRefused("write it as 'Name: value'", "--header", "Authorization: a\n" + SECRET);
    assertRefused("put a header in quotes", "--header", "Authorization:", "Bearer", SECRET);
    assertRefused("--timeout must be above 0", "--timeout", 0);
    assertThat(profile(url.replace("//", "//user:" + SECRET + "@")).err())
        .contains("must not hold a user or password");
    assertThat(profile(url.replace("http", "ftp")).err())
        .contains("give the address of Flink's dashboard");
    assertThat(requests).isEmpty();
  }

  @Test
  void aServerThatIsNotFlinkIsSilentOrIsGone() {
    set("/jobs/overview", "<html>");
    assertRefused("does not answer as Flink does");
    answers.put("/jobs/overview", () -> null);
    assertRefused("did not answer in time", "--timeout", 0.2);
    server.stop(0);
    assertRefused("cannot reach " + url);
  }

  @Test
  void theJobMustBeOneAndRunning() {
    assertRefused(
        "no running job is called 'other'; choose one with --job: " + ID + " (job)",
        "--job",
        "other");
    set(JOB, "{'state': 'CREATED'}");
    assertRefused("waiting for slots");
    set("/jobs/overview", "{'jobs': [{'state': 'RUNNING'}, {'state': 'RUNNING'}]}");
    assertRefused("several jobs are running");
    set("/jobs/overview", "{'jobs': [{'state': 'FAILED'}]}");
    assertRefused("no job is running");
  }

  @Test
  void aRestartSpoilsTheProfile() {
    answers.put(CHAIN, () -> subtask(seconds.get()));
    assertRefused("the job restarted");
  }

  @Test
  void missingMetricsAreNamed() {
    answers.put(CHAIN + "/metrics", () -> gauge("0.opsched", task(seconds.get(), 0)));
    assertRefused("sources emitted nothing");
    answers.put(CHAIN + "/metrics", () -> gauge("0.opsched", task(1, 1)));
    assertRefused("the JobManager serves old metrics", "--timeout", 1);
    set(CHAIN + "/metrics", "[]");
    assertRefused("no metrics came from subtask 0 of 'a -> b'", "--timeout", 1);
    answers.put("/taskmanagers/tm/metrics", () -> gauge("Status.JVM.CPU.Time", "1"));
    assertRefused("the probe is off on tm; put opsched's Flink jar in lib");
    assertRefused("add opsched to metrics.reporters");
  }
}
