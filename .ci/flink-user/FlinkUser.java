import java.util.HashMap;
import java.util.Map;
import org.apache.flink.client.deployment.DefaultClusterClientServiceLoader;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.opsched.engine.flink.FlinkJobs;

/** Runs a job on a cluster in this process that has the probe: FlinkUser local|opsched|prepared. */
public class FlinkUser {
  public static void main(String[] args) throws Exception {
    boolean prepared = args[0].equals("prepared");
    Map<String, String> settings = new HashMap<>();
    for (String key : "rest.bind-address jobmanager.bind-host taskmanager.bind-host".split(" ")) {
      settings.put(key, "127.0.0.1");
    }
    settings.put("metrics.reporter.opsched.factory.class", "org.opsched.engine.flink.probe.Probe");
    settings.put("execution.attached", "true");
    settings.put("opsched.target", "local");
    settings.put("execution.target", "remote");
    new DefaultClusterClientServiceLoader().getClusterClientFactory(Configuration.fromMap(settings));
    settings.put("execution.target", prepared ? "local" : args[0]);
    StreamExecutionEnvironment env = new StreamExecutionEnvironment(Configuration.fromMap(settings));
    env.setParallelism(1).fromSequence(42, 42).map(number -> "result " + number).returns(String.class).print();
    StreamGraph job = env.getStreamGraph();
    try {
      env.execute(prepared ? FlinkJobs.prepare(job) : job);
    } catch (Exception | LinkageError e) {
      // Flink's threads would keep the process alive after an uncaught failure.
      System.out.println(e);
    }
    System.exit(0);
  }
}
