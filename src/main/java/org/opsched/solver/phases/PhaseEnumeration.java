package org.opsched.solver.phases;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.opsched.solver.compact.Enumerator;
import org.opsched.solver.compact.Quest;
import org.opsched.solver.exact.BranchAndBound;
import org.opsched.solver.exact.Domains;
import org.opsched.solver.exact.Filter;
import org.opsched.solver.search.Model;
import org.opsched.work.Meter;

/** Goes through the {@link PhaseChoices}, and for each through the assignments. */
final class PhaseEnumeration extends Enumerator {
  private final PhasedInstance instance;
  private final PhaseChoices choices;
  private final Model stream;
  private @Nullable Enumerator assignments;

  PhaseEnumeration(
      PhasedInstance instance, PhaseChoices choices, Model stream, long target, long totalLoad) {
    super(target, totalLoad);
    this.instance = instance;
    this.choices = choices;
    this.stream = stream;
  }

  @Override
  public boolean explore(Quest quest, Meter meter) {
    while (!quest.isSettled()) {
      target = Math.min(target, quest.wanted());
      if (assignments == null) {
        if (!choices.advance(target, meter)) {
          return choices.isFinished();
        }
        meter.spend(20 * instance.graph().passWork());
        PhasedInstance chosen = instance.inPhases(choices.phases());
        assignments =
            new BranchAndBound(chosen, target, totalLoad, domains -> filters(chosen, domains));
      }
      if (!assignments.explore(quest, meter)) {
        return false;
      }
      assignments = null;
    }
    return false;
  }

  private List<Filter> filters(PhasedInstance chosen, Domains domains) {
    List<Filter> filters = new ArrayList<>(stream.filters(chosen, domains));
    filters.add(new PhaseFilter(chosen, choices.leastTimes(), domains));
    return filters;
  }
}
