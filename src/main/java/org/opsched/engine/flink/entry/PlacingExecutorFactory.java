package org.opsched.engine.flink.entry;

import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.IllegalConfigurationException;
import org.apache.flink.core.execution.DefaultExecutorServiceLoader;
import org.apache.flink.core.execution.PipelineExecutor;
import org.apache.flink.core.execution.PipelineExecutorFactory;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.opsched.engine.flink.submit.Submitter;

/** Prepares each job for the target {@code opsched}, and passes it on. */
public final class PlacingExecutorFactory implements PipelineExecutorFactory {
  @Override
  public String getName() {
    return Target.NAME;
  }

  @Override
  public boolean isCompatibleWith(Configuration configuration) {
    return Target.isChosen(configuration);
  }

  @Override
  public PipelineExecutor getExecutor(Configuration unused) {
    if (!Installation.obstacle().isEmpty()) {
      throw new IllegalConfigurationException(Installation.obstacle());
    }
    return (pipeline, configuration, userCode) -> {
      Configuration passedOn = Target.passedOn(configuration);
      Submitter.prepare((StreamGraph) pipeline, configuration, userCode);
      return new DefaultExecutorServiceLoader()
          .getExecutorFactory(passedOn)
          .getExecutor(passedOn)
          .execute(pipeline, passedOn, userCode);
    };
  }
}
