package org.opsched.cli.flink;

import static org.opsched.cli.flink.TextTable.number;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.opsched.engine.flink.advice.Advice;
import org.opsched.engine.flink.advice.Forecast;
import org.opsched.engine.flink.job.Placement;
import org.opsched.engine.flink.job.Profile;
import org.opsched.engine.flink.job.RecordJson;

/** An advice as text or JSON. The rate is the one that was asked for, if any. */
record AdviceReport(Profile profile, Advice advice, @Nullable Double rate) {
  /** The most names that a line of the report lists. The files have all. */
  private static final int LISTED = 8;

  /** A job that ran below this share of its predicted throughput had another limit. */
  private static final double UNDERFED = 0.7;

  boolean isRateMet() {
    return rate == null || advice.chosen().throughput() >= rate;
  }

  ObjectNode json() {
    ObjectNode json =
        JsonNodeFactory.instance
            .objectNode()
            .put("choice", advice.choice().name())
            .put("bound", advice.bound())
            .put("margin", advice.margin());
    if (rate != null) {
      json.put("rateReached", isRateMet()).put("taskManagers", advice.machines().size());
    }
    json.set("present", RecordJson.tree(advice.present()));
    advice
        .uniform()
        .filter(uniform -> uniform.parallelism() > 1 || advice.choice() == Advice.Choice.UNIFORM)
        .ifPresent(
            uniform ->
                json.set(
                    "uniform",
                    RecordJson.tree(uniform.forecast()).put("parallelism", uniform.parallelism())));
    advice.placed().ifPresent(placed -> json.set("placed", RecordJson.tree(placed)));
    advice.unbalanced().ifPresent(throughput -> json.put("unbalanced", throughput));
    json.set("placement", RecordJson.tree(advice.placement()));
    json.putArray("offers").addAll(advice.offers().stream().map(RecordJson::tree).toList());
    advice.notes().forEach(json.putArray("notes")::add);
    return json;
  }

  void print(PrintWriter out) {
    out.println(profile.job().name() + ": " + verdict());
    if (rate != null) {
      out.println(sizing(rate));
    }
    advice
        .unbalanced()
        .ifPresent(
            left ->
                out.println(
                    "First set taskmanager.load-balance.mode: SLOTS for the JobManager, and restart it. Until then Flink may put the slots on one TaskManager, for "
                        + number(left, 0)
                        + " records/s. If you cannot, see --book."));
    TextTable weighed =
        new TextTable("deployment", ">records/s", ">slots", ">chains broken", "bottleneck");
    add(weighed, "as it runs", advice.present());
    advice
        .uniform()
        .ifPresent(
            uniform -> add(weighed, "parallelism " + uniform.parallelism(), uniform.forecast()));
    advice.placed().ifPresent(placed -> add(weighed, "placed", placed));
    weighed.add("bound", number(advice.bound(), 0), "", "", "");
    weighed.print(out);
    if (advice.choice() != Advice.Choice.PRESENT) {
      printGroups(out);
    }
    advice.offers().forEach(offer -> print(offer, out));
    if (profile.rate() < UNDERFED * advice.present().throughput()) {
      out.println(
          "- the job ran at "
              + number(profile.rate(), 0)
              + " records/s, so today the limit is its input, its output or other work on its cores");
    }
    Stream.concat(
            profile.notes().stream().filter(note -> note.startsWith("beware")),
            advice.notes().stream())
        .forEach(note -> out.println("- " + note));
  }

  private String verdict() {
    return switch (advice.choice()) {
      case PRESENT ->
          "leave it as it is"
              + (rate != null
                  ? ""
                  : "; nothing found gains more than the model may err by, "
                      + number(100 * advice.margin(), 0)
                      + "%");
      case UNIFORM ->
          "run it as one group of "
              + advice.uniform().orElseThrow().parallelism()
              + " slots, for "
              + gain(advice.chosen().throughput());
      case PLACED -> "place it, for " + gain(advice.chosen().throughput());
    };
  }

  private String gain(double throughput) {
    return number(throughput / advice.present().throughput(), 2) + " times the throughput";
  }

  private String sizing(double wanted) {
    int count = advice.machines().size();
    return number(wanted, 0)
        + (isRateMet()
            ? " records/s need "
                + count
                + (count == 1 ? " TaskManager" : " TaskManagers")
                + ", with no CPU to spare: "
                + some(
                    advice.machines().stream().map(machine -> machine.declared().name()).toList())
            : " records/s are out of reach; the limit is " + advice.chosen().bottleneck());
  }

  private void printGroups(PrintWriter out) {
    TextTable groups = new TextTable("group", "where", ">slots", "operators");
    for (Placement.Group group : advice.placement().groups()) {
      groups.add(group.name(), group.where(), number(group.slots(), 0), sized(group.operators()));
    }
    groups.print(out);
    out.println();
    out.println(
        "Cores busy on each TaskManager: "
            + some(advice.chosen().cpu().stream().map(cores -> number(cores, 2)).toList()));
    if (!advice.chosen().chainsBroken().isEmpty()) {
      out.println("Chains broken: " + some(advice.chosen().chainsBroken()));
    }
  }

  private void print(Advice.Offer offer, PrintWriter out) {
    out.println();
    out.println(
        "Another parallelism would give "
            + gain(offer.throughput())
            + ": "
            + sized(offer.rescale()));
    out.println(
        "  You must vouch that none of these needs to see all of its records in one subtask, as a counter in a field does"
            + (offer.rebalance().isEmpty()
                ? "."
                : ", and that records may change their order on each rebalanced edge."));
    out.println(
        Stream.concat(
                offer.rescale().keySet().stream().map(id -> "--rescale " + quoted(id)),
                offer.rebalance().stream().map(edge -> "--rebalance " + quoted(edge)))
            .collect(Collectors.joining(" ", "  If so, add: ", "")));
  }

  /** Quotes a name for a POSIX shell. */
  private static String quoted(String name) {
    return name.matches("\\w+") ? name : "'" + name.replace("'", "'\\''") + "'";
  }

  private static void add(TextTable table, String name, Forecast forecast) {
    table.add(
        name,
        number(forecast.throughput(), 0),
        number(forecast.slots(), 0),
        number(forecast.chainsBroken().size(), 0),
        forecast.bottleneck());
  }

  private static String sized(Map<String, Integer> operators) {
    return some(
        operators.entrySet().stream()
            .map(entry -> entry.getKey() + (entry.getValue() == 1 ? "" : " x" + entry.getValue()))
            .toList());
  }

  private static String some(List<String> names) {
    return names.stream().limit(LISTED).collect(Collectors.joining(", "))
        + (names.size() > LISTED ? " and " + (names.size() - LISTED) + " more" : "");
  }
}
