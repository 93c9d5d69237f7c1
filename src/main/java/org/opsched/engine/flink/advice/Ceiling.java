package org.opsched.engine.flink.advice;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.opsched.engine.flink.job.Profile;
import org.opsched.engine.flink.job.Wiring;

/**
 * Bounds the throughput of every deployment that some {@link Restrictions} allow on some machines,
 * under {@link LoadModel} and however Flink deals the slots out.
 *
 * <p>Edges are taken to be free, and each operator to be split as well as it may be. Then a subtask
 * takes its time on the fastest core; all work needs all machines; and the k dearest subtasks get
 * at most the k fastest machines, which is the bound for preemptive schedules on uniform machines
 * (Horvath, Lam and Sethi, 1977). Takes time n log n in the operators and machines.
 */
final class Ceiling {
  private Ceiling() {}

  static double throughput(
      Profile profile, Wiring wiring, Restrictions rules, List<Profile.Machine> machines) {
    LoadModel model = new LoadModel(profile, wiring);
    Shares shares = new Shares(profile, wiring);
    double fastestCore =
        machines.stream().mapToDouble(Profile.Machine::coreSpeed).max().orElseThrow();
    int slots = machines.stream().mapToInt(machine -> machine.declared().slots()).sum();
    double period = 0;
    double allWork = 0;
    List<Double> dearest = new ArrayList<>();
    double[] leastShares = shares.leastOfBusiest(rules, slots);
    for (int operator = 0; operator < wiring.operators; operator++) {
      if (!profile.operators().get(operator).machines().isEmpty()) {
        double cost = model.ownCost(operator, rules.isFixed(operator) ? rules.base[operator] : 1);
        double waiting = profile.operators().get(operator).waiting();
        period = Math.max(period, leastShares[operator] * (cost / fastestCore + waiting));
        allWork += cost;
        dearest.add(leastShares[operator] * cost);
      }
    }
    dearest.sort(Collections.reverseOrder());
    List<Double> speeds =
        machines.stream().map(Profile.Machine::speed).sorted(Collections.reverseOrder()).toList();
    double work = 0;
    double speed = 0;
    for (int rank = 0; rank < speeds.size(); rank++) {
      work += rank < dearest.size() ? dearest.get(rank) : 0;
      speed += speeds.get(rank);
      period = Math.max(period, work / speed);
    }
    return 1e6 / Math.max(period, allWork / speed);
  }
}
