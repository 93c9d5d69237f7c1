package org.opsched.filter.json;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.numbers.fraction.BigFraction;
import org.opsched.filter.core.Exact;
import org.opsched.filter.model.Arc;
import org.opsched.filter.model.FilterPlan;
import org.opsched.filter.model.Interval;
import org.opsched.filter.model.Operation;

/** Writes a plan into a JSON object that the caller has opened. */
public final class PlanFields {
  private final JsonGenerator json;

  /** Most times occur twice, and long ones are slow to print. */
  private final Map<BigInteger, String> digits = new HashMap<>();

  private PlanFields(JsonGenerator json) {
    this.json = json;
  }

  public static <V> void write(FilterPlan<V> plan, JsonGenerator json) throws IOException {
    json.writeStringField("model", plan.problem().model().toString());
    json.writeStringField("minimize", plan.problem().criterion().toString());
    json.writeStringField("period", Exact.text(plan.period()));
    json.writeStringField("latency", Exact.text(plan.latency()));
    json.writeStringField("lowerBound", Exact.text(plan.lowerBound()));
    json.writeStringField("proof", plan.proof());
    json.writeStringField("status", plan.status().name());
    json.writeStringField("stopReason", plan.stopReason().name());
    json.writeStringField("solver", plan.solver());
    writeArcs("arcs", plan.graph().arcs(), json);
    json.writeArrayFieldStart("operations");
    PlanFields fields = new PlanFields(json);
    for (Operation<V> operation : plan.operationList().operations()) {
      fields.writeOperation(operation);
    }
    json.writeEndArray();
  }

  public static <V> void writeArcs(String field, List<Arc<V>> arcs, JsonGenerator json)
      throws IOException {
    json.writeArrayFieldStart(field);
    for (Arc<V> arc : arcs) {
      json.writeArray(new String[] {String.valueOf(arc.from()), String.valueOf(arc.to())}, 0, 2);
    }
    json.writeEndArray();
  }

  private void writeOperation(Operation<?> operation) throws IOException {
    json.writeStartObject();
    json.writeStringField("kind", operation.isComputation() ? "compute" : "transfer");
    json.writeStringField(
        operation.isComputation() ? "service" : "from",
        operation.from().map(String::valueOf).orElse(null));
    if (!operation.isComputation()) {
      json.writeStringField("to", operation.to().map(String::valueOf).orElse(null));
    }
    Interval interval = operation.interval();
    json.writeStringField("begin", text(interval.beginTicks(), interval.ticksPerUnit()));
    json.writeStringField("end", text(interval.endTicks(), interval.ticksPerUnit()));
    json.writeEndObject();
  }

  /** Long fractions are exact too, but not reduced: that would take longer than the search. */
  private String text(BigInteger ticks, BigInteger unit) {
    if (unit.bitLength() <= Exact.SHORT_BITS || ticks.signum() == 0) {
      return Exact.text(BigFraction.of(ticks, unit));
    }
    return digits.computeIfAbsent(ticks, BigInteger::toString)
        + "/"
        + digits.computeIfAbsent(unit, BigInteger::toString);
  }
}
