package org.opsched.cli.placement;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.opsched.graph.Schedule;
import org.opsched.io.GraphFile;
import org.opsched.report.Diagnosis;
import org.opsched.run.Result;

/** Writes a schedule as the fields of a result line, in the file's own unit. */
final class ScheduleJson {
  /** Idle processors after the last busy one are listed only up to this many. */
  private static final int IDLE_LOADS_LISTED = 4096;

  private ScheduleJson() {}

  /** Returns the keys that make a schedule's row in a table, and then a command's own. */
  static List<String> columnsWith(String... further) {
    return Stream.concat(
            Stream.of(
                "plan",
                "processors",
                "solver",
                "responseTime",
                "lowerBound",
                "gap",
                "status",
                "stopReason",
                "solveMillis",
                "unit"),
            Stream.of(further))
        .toList();
  }

  static void write(JsonGenerator json, Schedule<?> schedule, GraphFile file, long solveNanos)
      throws IOException {
    write(json, schedule, schedule, file, solveNanos);
  }

  /** The claim is what is proven about the question that the schedule answers. */
  static void write(
      JsonGenerator json, Schedule<?> schedule, Result<Long> claim, GraphFile file, long solveNanos)
      throws IOException {
    writeQuality(json, schedule, claim, file);
    json.writeStringField("solver", schedule.solver());
    writeTime(json, solveNanos);
    if (!file.unit().isEmpty()) {
      json.writeStringField("unit", file.unit());
    }
    json.writeNumberField("bottleneck", schedule.bottleneck().processor());
    writeByOperator(json, "assignment", schedule, schedule::processorAt);
    writeLoads(json, schedule, file);
    if (schedule.problem().constraints().ordered()) {
      json.writeFieldName("stages");
      int[] stages = schedule.stages().stream().mapToInt(Integer::intValue).toArray();
      json.writeArray(stages, 0, stages.length);
    }
    if (schedule.problem().isOneRun()) {
      writeByOperator(json, "phases", schedule, schedule::phaseAt);
      json.writeArrayFieldStart("phaseTimes");
      for (int phase = 0; phase < schedule.phaseCount(); phase++) {
        json.writeNumber(file.inFileUnit(schedule.phaseTime(phase)));
      }
      json.writeEndArray();
    }
    Optional<Schedule<?>> oneRun = Diagnosis.asOneRun(schedule);
    if (oneRun.isPresent()) {
      json.writeNumberField("oneRunTime", file.inFileUnit(oneRun.get().responseTime()));
    }
    if (file.ranInParallel()) {
      json.writeBooleanField("ranInParallel", true);
    }
    if (!schedule.problem().constraints().previous().isEmpty()) {
      writeMoves(json, schedule);
    }
    if (!schedule.statistics().isEmpty()) {
      json.writeObjectFieldStart("statistics");
      for (Map.Entry<String, Long> counter : schedule.statistics().entrySet()) {
        json.writeNumberField(counter.getKey(), counter.getValue());
      }
      json.writeEndObject();
    }
  }

  static void writeQuality(
      JsonGenerator json, Schedule<?> schedule, Result<Long> claim, GraphFile file)
      throws IOException {
    json.writeNumberField("processors", schedule.problem().processors());
    json.writeNumberField("responseTime", file.inFileUnit(schedule.responseTime()));
    json.writeNumberField("lowerBound", file.inFileUnit(claim.bound()));
    json.writeStringField("proof", claim.proof());
    json.writeNumberField("gap", claim.gap());
    json.writeStringField("status", claim.status().name());
    json.writeStringField("stopReason", claim.stopReason().name());
  }

  static void writeTime(JsonGenerator json, long solveNanos) throws IOException {
    json.writeNumberField("solveMillis", BigDecimal.valueOf(solveNanos / 1000, 3));
  }

  private static void writeByOperator(
      JsonGenerator json, String key, Schedule<?> schedule, IntUnaryOperator valueAt)
      throws IOException {
    List<?> operators = schedule.problem().graph().operators();
    json.writeObjectFieldStart(key);
    for (int index = 0; index < operators.size(); index++) {
      json.writeNumberField(operators.get(index).toString(), valueAt.applyAsInt(index));
    }
    json.writeEndObject();
  }

  private static void writeLoads(JsonGenerator json, Schedule<?> schedule, GraphFile file)
      throws IOException {
    int processors = schedule.problem().processors();
    int lastBusy =
        schedule.loads().isEmpty()
            ? 0
            : schedule.loads().get(schedule.loads().size() - 1).processor();
    int listed = processors <= IDLE_LOADS_LISTED ? processors : lastBusy + 1;
    json.writeArrayFieldStart("loads");
    for (int processor = 0; processor < listed; processor++) {
      json.writeNumber(file.inFileUnit(schedule.loadOf(processor).total()));
    }
    json.writeEndArray();
  }

  private static void writeMoves(JsonGenerator json, Schedule<?> schedule) throws IOException {
    json.writeArrayFieldStart("moves");
    for (Schedule.Move<?> move : schedule.moves()) {
      json.writeStartObject();
      json.writeStringField("operator", move.operator().toString());
      json.writeNumberField("from", move.from());
      json.writeNumberField("to", move.to());
      json.writeEndObject();
    }
    json.writeEndArray();
  }
}
