import java.io.StringReader;
import org.apache.calcite.tools.Frameworks;
import org.apache.calcite.tools.Planner;
import org.opsched.engine.calcite.CalcitePlan;
import org.opsched.io.CsvLoader;
import org.opsched.io.GraphFiles;
import org.opsched.io.ReadOptions;
import org.opsched.solver.Schedulers;
import org.opsched.view.live.LiveView;

/** Uses each part of the library whose dependencies Calcite or Flink also bring. */
public final class BesideEngines {
  private BesideEngines() {}

  public static void main(String[] args) throws Exception {
    LiveView view = LiveView.ofSql("CREATE TABLE t (k INT, v INT); SELECT SUM(v) FROM t");
    CsvLoader.load(view, "t", new StringReader("k,v\n1,40\n2,2\n"), rows -> {});

    Planner planner =
        Frameworks.getPlanner(
            Frameworks.newConfigBuilder().defaultSchema(Frameworks.createRootSchema(true)).build());
    String sql = "SELECT k, COUNT(*) FROM (VALUES (1), (2)) t (k) GROUP BY k";
    CalcitePlan plan = CalcitePlan.of(planner.rel(planner.validate(planner.parse(sql))).project());

    String job =
        """
        {"plan": {"nodes": [{"id": "a", "parallelism": 1, "description": "a &amp; b<br/>"}]}}""";
    System.out.println(
        view.rows()
            + " "
            + Schedulers.cpSat().schedule(plan.graph(), 2).status()
            + " "
            + GraphFiles.read(new StringReader(job), ReadOptions.standard()).graph().operators());
  }
}
