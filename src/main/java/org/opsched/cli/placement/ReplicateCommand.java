package org.opsched.cli.placement;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.opsched.InvalidInputException;
import org.opsched.graph.PlacementProblem;
import org.opsched.io.GraphFile;
import org.opsched.io.GraphFiles;
import org.opsched.io.GraphFormat;
import org.opsched.solver.replication.Fragment;
import org.opsched.solver.replication.Replica;
import org.opsched.solver.replication.Replication;
import org.opsched.solver.replication.Replicator;
import org.opsched.solver.replication.Transfer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Splits each graph's bottlenecks and places the result. */
@Command(
    name = "replicate",
    description = "Split the operators that limit the response time into replicas, and place them.")
public final class ReplicateCommand extends SolverCommand {
  @Option(
      names = "--max-replicas",
      paramLabel = "N",
      description =
          "Allow this many replicas of each operator that has no \"maxReplicas\" of its own (for a query plan, by default as many as processors).")
  @Nullable Integer maxReplicas;

  @Mixin ScheduleOutputs outputs = new ScheduleOutputs();

  @Override
  protected List<Path> outputs() {
    return outputs.targets();
  }

  @Override
  protected void checkOptions() {
    super.checkOptions();
    outputs.check(runsSeveralTimes());
  }

  @Override
  protected List<String> csvColumns() {
    return ScheduleJson.columnsWith("unreplicatedResponseTime", "lowerBoundForAllDegrees");
  }

  @Override
  void answer(String name, GraphFile file) throws IOException {
    boolean marksSerialOnes = file.maxReplicas().isEmpty() && !file.parallelism().isEmpty();
    int most = maxReplicas != null ? maxReplicas : marksSerialOnes ? Integer.MAX_VALUE : 1;
    if (most == 1 && file.maxReplicas().isEmpty()) {
      throw new InvalidInputException(
          "no operator may be split; give some a \"maxReplicas\", or add --max-replicas N");
    }
    Map<String, Integer> limits = new LinkedHashMap<>();
    file.graph()
        .operators()
        .forEach(id -> limits.put(id, file.maxReplicas().getOrDefault(id, most)));
    Replicator<String> replicator =
        Replicator.of(limits)
            .withParallelism(file.parallelism())
            .withScheduler(solver.toScheduler());
    PlacementProblem<String> problem = problems.toProblem(file);
    Timed<Replication<String>> timed = solve(file, limit -> replicator.replicate(problem, limit));
    Replication<String> result = timed.answer();
    requireDistinctIds(result.graph().operators());
    if (json()) {
      printJson(json -> write(json, result, file, timed.nanos()));
    } else {
      new ReplicationReport(out(), result, file).print(name, timed.nanos());
    }
    outputs.write(this, name, result.schedule(), file);
  }

  private static void requireDistinctIds(List<Replica<String>> replicas) {
    Set<String> ids = new HashSet<>();
    for (Replica<String> replica : replicas) {
      if (!ids.add(replica.toString())) {
        throw new InvalidInputException(
            "the id '"
                + replica
                + "' would name both an operator and a replica; rename the operator");
      }
    }
  }

  private static void write(
      JsonGenerator json, Replication<String> result, GraphFile file, long nanos)
      throws IOException {
    ScheduleJson.write(json, result.schedule(), result, file, nanos);
    if (result.unreplicated().isPresent()) {
      json.writeNumberField(
          "unreplicatedResponseTime", file.inFileUnit(result.unreplicated().get().responseTime()));
    }
    json.writeNumberField("lowerBoundForAllDegrees", file.inFileUnit(result.lowerBound()));
    writePlan(json, result);
    json.writeObjectFieldStart("replicas");
    for (Replica<String> replica : result.graph().operators()) {
      json.writeStringField(replica.toString(), replica.operator());
    }
    json.writeEndObject();
    StringWriter graph = new StringWriter();
    GraphFiles.write(result.schedule().problem(), file, GraphFormat.JSON, graph);
    json.writeFieldName("graph");
    json.writeRawValue(graph.toString().strip());
  }

  private static void writePlan(JsonGenerator json, Replication<String> result) throws IOException {
    json.writeArrayFieldStart("fragments");
    for (Fragment<String> fragment : result.fragments()) {
      json.writeStartObject();
      json.writeFieldName("operators");
      json.writeArray(fragment.operators().toArray(String[]::new), 0, fragment.operators().size());
      json.writeNumberField("degree", fragment.degree());
      json.writeFieldName("processors");
      json.writeArray(
          fragment.processors().stream().mapToInt(Integer::intValue).toArray(),
          0,
          fragment.degree());
      json.writeEndObject();
    }
    json.writeEndArray();
    json.writeArrayFieldStart("exchanges");
    for (Transfer<String> transfer : result.transfers()) {
      json.writeStartObject();
      json.writeStringField("from", transfer.from());
      json.writeStringField("to", transfer.to());
      json.writeStringField("exchange", transfer.exchange().toString());
      json.writeBooleanField("combined", transfer.combined());
      json.writeEndObject();
    }
    json.writeEndArray();
  }
}
