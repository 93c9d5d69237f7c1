package org.opsched.engine.calcite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.StringWriter;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.TableScan;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.opsched.draw.SchedulePicture;
import org.opsched.io.GraphFiles;
import org.opsched.io.GraphFormat;
import org.opsched.solver.replication.Exchange;
import org.opsched.solver.replication.Fragment;
import org.opsched.solver.replication.Replication;

class ParallelPlanTest {
  @ParameterizedTest
  @ValueSource(ints = {3, 5, 9, 18, 21})
  void sixteenWorkersRunTpchTenTimesAsFast(int query) throws Exception {
    PlanChoice choice =
        PlanChoice.fastestRun(
            TpchCatalog.joinOrders(query).stream()
                .map(TpchCatalog::physical)
                .map(CalcitePlan::of)
                .toList(),
            16);
    CalcitePlan plan = choice.plan();
    Replication<RelNode> run = choice.replication().orElseThrow();
    assertThat(run.schedule().responseTime())
        .isBetween(run.lowerBound(), plan.graph().totalCost() / 10);
    assertThatThrownBy(choice::schedule).hasMessageContaining("replication()");
    for (Fragment<RelNode> fragment : run.fragments()) {
      assertThat(
              fragment.degree() == 1
                  || fragment.operators().stream().noneMatch(plan.parallelism()::isSerial))
          .isTrue();
    }
    // Only a stored result, which has several readers, is dealt out to a filter or a project.
    assertThat(run.transfers())
        .filteredOn(transfer -> transfer.to() instanceof Filter || transfer.to() instanceof Project)
        .allMatch(
            transfer ->
                plan.graph().flows().stream()
                        .filter(flow -> flow.from().equals(transfer.from()))
                        .count()
                    > 1);
    if (query == 5 || query == 9) {
      assertThat(run.transfers()).anyMatch(transfer -> transfer.exchange() == Exchange.BROADCAST);
    }
  }

  @Test
  void ofPlansThatTieTheLeastWorkWins() throws Exception {
    RelCostModel scanDominates =
        new RelCostModel() {
          @Override
          public double operatorCost(RelNode node, RowEstimates estimates) {
            return node instanceof TableScan ? 100 : 10;
          }

          @Override
          public double edgeCost(RelNode producer, RelNode consumer, RowEstimates estimates) {
            return 0;
          }
        };
    CalcitePlan more = CalcitePlan.of(Shop.plan("select id from sales where n > 1"), scanDominates);
    CalcitePlan less = CalcitePlan.of(Shop.plan("select id from sales"), scanDominates);
    PlanChoice choice = PlanChoice.fastest(List.of(more, less), 4);
    assertThat(choice.responseTimes()).containsExactly(100.0, 100.0);
    assertThat(choice.plan()).isSameAs(less);
  }

  @Test
  void picturesAndFilesNameNodesReadably() throws Exception {
    CalcitePlan plan = CalcitePlan.of(Shop.plan("select n, count(*) from sales group by n"));
    StringWriter json = new StringWriter();
    GraphFiles.write(plan.graph(), GraphFormat.JSON, json);
    assertThat(json.toString()).contains("\"0:TableScan(sales)\"", "\"2:Aggregate\"");
    assertThat(SchedulePicture.of(plan.parallelise(2).schedule()).toDot())
        .contains("0:TableScan(sales)#1");
  }

  @Test
  void aNodeWithTwoParentsCanBeOneSharedOutput() throws Exception {
    CalcitePlan plan =
        CalcitePlan.of(
            Shop.rewrite(
                Shop.plan(
                    "select id from sales where n > 1 union all select id from sales where n < 0")));
    assertThat(plan.graph().hasSharedOutputs()).isFalse();
    assertThat(plan.graphWithSharedOutputs().flows())
        .filteredOn(flow -> flow.readers().size() == 2)
        .singleElement()
        .matches(flow -> flow.from() instanceof TableScan && flow.blocking());
  }
}
