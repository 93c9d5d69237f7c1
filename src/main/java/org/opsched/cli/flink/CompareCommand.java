package org.opsched.cli.flink;

import static org.opsched.cli.flink.TextTable.number;

import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.opsched.engine.flink.advice.Comparison;
import org.opsched.engine.flink.job.Placement;
import org.opsched.engine.flink.job.Profile;
import org.opsched.engine.flink.job.ProfileFile;
import org.opsched.engine.flink.job.RecordJson;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Watches a placed job, and sets it beside its plan. */
@Command(
    name = "compare",
    description = "Compare a running job with what was planned and predicted.")
final class CompareCommand extends ReportingCommand {
  @Mixin WatchOptions job = new WatchOptions();

  @Option(
      names = "--profile",
      paramLabel = "FILE",
      description = "The profile that the advice came from (default profile.json).")
  Path profileFile = Path.of("profile.json");

  @Option(
      names = "--placement",
      paramLabel = "FILE",
      description =
          "The placement that should be in force (default: the one that the job was given).")
  @Nullable Path placementFile;

  @Override
  public Integer call() {
    Profile earlier = read(profileFile, ProfileFile::read);
    Optional<Placement> given =
        Optional.ofNullable(placementFile).map(file -> read(file, Placement::read));
    Profile now = job.watch();
    Placement planned = given.orElse(now.submission().placement());
    Comparison comparison = Comparison.of(earlier, now, planned);
    if (format == Format.JSON) {
      out().println(RecordJson.write(comparison));
    } else {
      out()
          .println(
              now.job().name()
                  + ": "
                  + (!comparison.differences().isEmpty()
                      ? "does not run as planned"
                      : planned.groups().isEmpty()
                          ? "runs without a placement"
                          : "runs as planned"));
      comparison.differences().forEach(difference -> out().println("- " + difference));
      print(earlier, comparison);
    }
    return comparison.differences().isEmpty() ? 0 : NOT_MET;
  }

  private void print(Profile earlier, Comparison comparison) {
    TextTable table = new TextTable("", ">predicted", ">measured");
    table.add(
        "records/s", number(comparison.predicted().throughput(), 0), number(comparison.rate(), 0));
    comparison
        .machines()
        .forEach(
            cpu ->
                table.add(
                    "cores busy on " + cpu.machine(),
                    number(cpu.predicted(), 2),
                    number(cpu.measured(), 2)));
    comparison
        .machines()
        .forEach(cpu -> table.add("pace of " + cpu.machine(), "", number(cpu.pace(), 2)));
    table.print(out());
    out().println();
    out()
        .println(
            "That is "
                + number(comparison.rate() / earlier.rate(), 2)
                + " times the rate of the profile. Cores are predicted for the measured rate.");
    out()
        .println(
            "A pace is the speed of the cores now over that in the profile. Predictions allow for it.");
    out().println("With enough input, the limit is " + comparison.predicted().bottleneck() + ".");
  }
}
