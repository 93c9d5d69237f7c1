package org.opsched.cli.placement;

import java.io.PrintWriter;
import java.util.List;
import org.opsched.io.GraphFile;
import org.opsched.solver.replication.Fragment;
import org.opsched.solver.replication.Replication;
import org.opsched.solver.replication.Transfer;

/**
 * Prints a replication for people: as an engine's plan if the file describes one, else as splits.
 */
final class ReplicationReport {
  private static final int FRAGMENTS_SHOWN = 60;

  private final PrintWriter out;
  private final Replication<String> result;
  private final GraphFile file;

  ReplicationReport(PrintWriter out, Replication<String> result, GraphFile file) {
    this.out = out;
    this.result = result;
    this.file = file;
  }

  void print(String name, long solveNanos) {
    String before =
        result
            .unreplicated()
            .map(plain -> "response time " + amount(plain.responseTime()))
            .orElse("no schedule");
    out.println(
        name
            + ": "
            + before
            + " without replicas; "
            + (result.replicaCounts().isEmpty() ? "no split helps" : "splitting"));
    if (file.parallelism().isEmpty()) {
      result.replicaCounts().forEach((id, count) -> out.println("      " + id + " into " + count));
    } else {
      printFragments();
    }
    new ScheduleReport<>(out, result.schedule(), result, file).print(name, solveNanos);
  }

  private void printFragments() {
    List<Fragment<String>> fragments = result.fragments();
    for (int number = 0; number < Math.min(FRAGMENTS_SHOWN, fragments.size()); number++) {
      Fragment<String> fragment = fragments.get(number);
      out.println(
          "  Fragment "
              + number
              + ", degree "
              + fragment.degree()
              + ": "
              + String.join(", ", fragment.operators()));
      for (Transfer<String> transfer : result.transfers()) {
        if (transfer.toFragment() == number) {
          out.println(
              "      "
                  + transfer.exchange()
                  + " from fragment "
                  + transfer.fromFragment()
                  + ": "
                  + transfer.from()
                  + " -> "
                  + transfer.to()
                  + (transfer.combined() ? ", after partial work at the senders" : ""));
        }
      }
    }
    if (fragments.size() > FRAGMENTS_SHOWN) {
      out.println(
          "  and "
              + (fragments.size() - FRAGMENTS_SHOWN)
              + " more fragments (--format json lists all)");
    }
  }

  private String amount(long cost) {
    return file.inFileUnit(cost).toPlainString();
  }
}
