package org.opsched.engine.flink.submit;

import java.io.IOException;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.jobgraph.JobType;
import org.apache.flink.runtime.jobgraph.SavepointRestoreSettings;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.opsched.InvalidInputException;
import org.opsched.engine.flink.job.Placement;
import org.opsched.text.TextInput;

/** Does to a job, just before it is submitted, what its configuration asks of us. */
public final class Submitter {
  private static final ConfigOption<String> PLACEMENT =
      ConfigOptions.key("opsched.placement").stringType().defaultValue("");

  private Submitter() {}

  /** Describes the job for the profiler, and applies {@code opsched.placement} if that is set. */
  public static void prepare(StreamGraph job, Configuration configuration, ClassLoader userCode) {
    // Flink's executors take the savepoint from the configuration, whatever the job says.
    SavepointRestoreSettings configured = SavepointRestoreSettings.fromConfiguration(configuration);
    SavepointRestoreSettings restore =
        configured.restoreSavepoint() ? configured : job.getSavepointRestoreSettings();
    String file = configuration.get(PLACEMENT);
    if (file.isBlank()) {
      place(job, Placement.none(job.getJobName()), restore, userCode);
      return;
    }
    try (Reader text = TextInput.open(Path.of(file), StandardCharsets.UTF_8)) {
      place(job, Placement.read(text), restore, userCode);
    } catch (IOException e) {
      throw new InvalidInputException(file + ": " + TextInput.explain(e).getMessage(), e);
    } catch (InvalidInputException e) {
      throw new InvalidInputException(file + ": " + e.getMessage(), e);
    }
  }

  private static void place(
      StreamGraph job,
      Placement placement,
      SavepointRestoreSettings restore,
      ClassLoader userCode) {
    boolean passesThrough = job.getJobType() != JobType.STREAMING && placement.groups().isEmpty();
    if (!passesThrough && !JobPlacer.isPlaced(job, placement)) {
      new JobPlacer(job).place(placement, restore, userCode);
    }
  }
}
