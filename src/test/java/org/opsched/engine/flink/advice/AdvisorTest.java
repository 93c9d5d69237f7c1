package org.opsched.engine.flink.advice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.opsched.engine.flink.Profiles;
import org.opsched.engine.flink.advice.Advice.Choice;
import org.opsched.engine.flink.job.Consent;
import org.opsched.engine.flink.job.Placement;
import org.opsched.engine.flink.job.Profile;

class AdvisorTest {
  private static final Advisor.Options VOUCHED = vouching(List.of(Consent.WHOLE_JOB), List.of());
  private static final Advisor.Options BOOKING = new Advisor.Options(Consent.NONE, true);

  private static Advisor.Options vouching(List<String> rescale, List<String> rebalance) {
    return new Advisor.Options(new Consent(rescale, rebalance, Map.of()), false);
  }

  private static Advice advise(Profiles profile) {
    return advise(profile, Advisor.Options.STANDARD);
  }

  private static Advice advise(Profiles builder, Advisor.Options options) {
    Profile profile = builder.build();
    Advice advice = new Advisor(profile, options).fastest();
    advice.placement().requireFits(profile.job());
    return advice;
  }

  private static void assertPeriod(Forecast forecast, double micros) {
    assertThat(1e6 / forecast.throughput()).isCloseTo(micros, withinPercentage(0.01));
  }

  @Test
  void partsOperatorsThatCannotBeSplit() {
    Advice advice = advise(Profiles.on(false, 2, 1, 1).fixed("a", 6).fixed("b", 4).fixed("c", 10));
    assertThat(advice.choice()).isEqualTo(Choice.PLACED);
    assertPeriod(advice.present(), 20);
    assertPeriod(advice.chosen(), 11);
    assertThat(advice.chosen().chainsBroken()).containsExactly("b -> c");
    assertThat(advice.chosen().cpu()).containsExactly(1.0, 1.0);
    assertThat(advice.placement().groups())
        .extracting(Placement.Group::where)
        .containsExactly("any", "any");
    assertThat(advice.placement().book()).isFalse();
    assertThat(advice.unbalanced()).isEmpty();
    assertThat(advice.bound()).isCloseTo(1e6 / 10, withinPercentage(0.01));
  }

  @Test
  void asksForFlinksBalancingAndBooksOnlyOnRequest() {
    Profiles job = Profiles.on(false, 2, 1, 1).unbalanced().fixed("a", 10).fixed("b", 10);
    Advice polite = advise(job);
    assertThat(polite.chosen().slots()).isEqualTo(2);
    assertThat(polite.placement().book()).isFalse();
    assertThat(polite.unbalanced().orElseThrow()).isLessThan(polite.present().throughput());
    Advice booked = advise(job, BOOKING);
    assertThat(booked.placement().book()).isTrue();
    assertThat(booked.notes()).anyMatch(note -> note.contains("other jobs may find no slot"));
    assertThat(
            advise(Profiles.on(false, 2, 1, 1).fixed("a", 10).fixed("b", 10), BOOKING)
                .placement()
                .book())
        .as("where Flink balances, booking gains nothing")
        .isFalse();
  }

  @Test
  void changesNoParallelismUnaskedButSaysWhatThatWouldGain() {
    Advice advice = advise(Profiles.on(false, 2, 1, 1).cut(0).fixed("a", 1).keyed("b", 19, 0));
    assertThat(advice.choice()).isEqualTo(Choice.PRESENT);
    assertThat(advice.bound()).isCloseTo(1e6 / 19, withinPercentage(0.01));
    assertThat(advice.offers())
        .singleElement()
        .satisfies(offer -> assertThat(offer.rescale()).isEqualTo(Map.of("b", 2)))
        .satisfies(offer -> assertThat(offer.throughput()).isGreaterThan(1e6 / 11));
  }

  @Test
  void saysWhenTheJobCouldNoLongerRestartWithoutATaskManager() {
    assertThat(advise(Profiles.on(false, 1, 1, 1).fixed("a", 10).fixed("b", 10)).notes())
        .anyMatch(note -> note.contains("cannot restart on the 1 that are left"));
  }

  @Test
  void leavesABalancedJobAlone() {
    Advice advice = advise(Profiles.on(false, 1, 1, 1).at(2).free("a", 10).keyed("b", 10, 0));
    assertThat(advice.choice()).isEqualTo(Choice.PRESENT);
    assertPeriod(advice.present(), 10.25);
    assertThat(advice.placement().groups()).isEmpty();
  }

  @Test
  void aGainWithinTheNoiseIsNone() {
    assertThat(advise(Profiles.on(false, 1, 1, 1).fixed("a", 14).fixed("b", 6)).choice())
        .isEqualTo(Choice.PLACED);
    assertThat(advise(Profiles.on(false, 1, 1, 1).noise(0.1).fixed("a", 14).fixed("b", 6)).choice())
        .isEqualTo(Choice.PRESENT);
  }

  @Test
  void widensASourceOnlyUpToItsSplits() {
    Advice advice = advise(Profiles.on(false, 2, 1, 1).free("a", 10).keyed("b", 10, 0), VOUCHED);
    assertThat(advice.choice()).isEqualTo(Choice.UNIFORM);
    assertThat(advice.uniform().orElseThrow().parallelism()).isEqualTo(2);
    for (int splits : new int[] {0, 1}) {
      Profiles job = Profiles.on(false, 1, 1, 1, 1).splits(splits).free("a", 10);
      Advice narrow = advise(job, vouching(List.of("a"), List.of()));
      assertThat(narrow.choice()).isEqualTo(Choice.PRESENT);
      assertThat(narrow.notes()).anyMatch(note -> note.contains("see --splits"));
      Consent told = new Consent(List.of("a"), List.of(), Map.of("a", 2));
      assertPeriod(advise(job, new Advisor.Options(told, false)).chosen(), 5);
    }
  }

  @Test
  void doesNotCountOnSplittingAHotKey() {
    Advice advice =
        advise(Profiles.on(false, 1, 1, 1).cut(0).free("a", 10).keyed("b", 10, 0.7), VOUCHED);
    assertPeriod(advice.uniform().orElseThrow().forecast(), 5 + 8.5);
    assertPeriod(advice.chosen(), 10);
  }

  @Test
  void givesTheFastMachineMoreIfItHasAName() {
    Advice named =
        advise(
            Profiles.on(true, 1, 0.5, 1).cut(0).fixed("a", 10).fixed("b", 10).fixed("c", 10),
            BOOKING);
    assertPeriod(named.chosen(), 20);
    Advice unnamed =
        advise(Profiles.on(false, 1, 0.5, 1).cut(0).fixed("a", 10).fixed("b", 10).fixed("c", 10));
    assertPeriod(unnamed.chosen(), 40);
    assertThat(unnamed.notes())
        .contains(
            "naming each TaskManager with an external resource, and --book, would give 50,000 records/s");
  }

  @Test
  void startsAThreadForAnIdleCore() {
    Advice advice = advise(Profiles.on(false, 1, 4).fixed("a", 10).fixed("b", 10));
    assertThat(advice.placement().newChains()).containsExactly("b");
    assertPeriod(advice.chosen(), 10.5);
    assertThat(advice.chosen().bottleneck()).startsWith("the thread of");
  }

  @Test
  void overlapsBlockingCalls() {
    Advice advice = advise(Profiles.on(false, 4, 1).waiting(99).free("lookup", 1), VOUCHED);
    assertPeriod(advice.present(), 100);
    assertPeriod(advice.chosen(), 25);
  }

  @Test
  void reordersRecordsOnlyIfAllowed() {
    Profiles job = Profiles.on(false, 2, 1, 1, 1, 1).cut(0).keyed("hot", 1, 1).free("heavy", 39);
    Advice careful = advise(job, VOUCHED);
    assertThat(careful.choice()).isEqualTo(Choice.PRESENT);
    assertThat(careful.offers().get(0).rebalance()).containsExactly("hot -> heavy");
    Advice bold = advise(job, vouching(List.of("heavy"), List.of("hot -> heavy")));
    assertPeriod(bold.chosen(), 10.75);
    assertThat(bold.placement().rebalance()).containsExactly("hot -> heavy");
  }

  @Test
  void aFinishedSourceCostsNothingAndKeepsItsParallelism() {
    Advice advice =
        advise(Profiles.on(false, 1, 1, 1).cut(0).finished("done").keyed("b", 10, 0), VOUCHED);
    assertPeriod(advice.present(), 10);
    assertThat(advice.placement().groups().get(0).operators())
        .containsEntry("done", 1)
        .containsEntry("b", 2);
  }

  @Test
  void refusesANameThatTheJobLacks() {
    assertThatThrownBy(
            () -> advise(Profiles.on(false, 1, 1).free("a", 10), vouching(List.of("b"), List.of())))
        .hasMessage("--rescale names 'b', which is not one of [a]");
  }

  @Test
  void neverCutsRecordsThatCannotBeSerialised() {
    assertThat(
            advise(Profiles.on(false, 2, 1, 1).uncuttable().fixed("a", 10).fixed("b", 10)).choice())
        .isEqualTo(Choice.PRESENT);
  }

  @Test
  void keepsOneGroupUnderTheAdaptiveScheduler() {
    Advice advice = advise(Profiles.on(true, 2, 1, 1).adaptive().free("a", 10), VOUCHED);
    assertThat(advice.uniform().orElseThrow().parallelism()).isEqualTo(2);
    Profiles uneven = Profiles.on(true, 2, 1, 1).adaptive().fixed("a", 10).fixed("b", 10);
    assertThat(advise(uneven).choice()).isEqualTo(Choice.PRESENT);
    assertThatThrownBy(() -> advise(uneven, BOOKING)).hasMessageContaining("books nothing");
  }

  @Test
  void findsTheFewestMachinesForARate() {
    Profile profile = Profiles.on(false, 1, 1, 1).cut(0).fixed("a", 10).free("b", 100).build();
    Advisor advisor = new Advisor(profile, vouching(List.of("b"), List.of("a -> b")));
    assertThat(advisor.fewestMachines(9_000).choice()).isEqualTo(Choice.PRESENT);
    Advice grown = advisor.fewestMachines(39_000);
    assertThat(grown.machines()).hasSize(5);
    grown.placement().requireFits(profile.job());
    Advice stuck = advisor.fewestMachines(200_000);
    assertPeriod(stuck.chosen(), 10);
    assertThat(stuck.machines()).hasSize(11);
  }
}
