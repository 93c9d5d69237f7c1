package org.opsched.engine.flink.entry;

import org.apache.flink.client.deployment.ClusterClientFactory;
import org.apache.flink.client.deployment.ClusterDescriptor;
import org.apache.flink.client.deployment.ClusterSpecification;
import org.apache.flink.client.deployment.DefaultClusterClientServiceLoader;
import org.apache.flink.configuration.Configuration;
import org.jspecify.annotations.Nullable;

/** Lets {@code flink stop}, {@code SHOW JOBS} and the like work while the target is ours. */
public final class PassingClientFactory implements ClusterClientFactory<Object> {
  @Override
  public boolean isCompatibleWith(Configuration configuration) {
    return Target.isChosen(configuration);
  }

  @Override
  public ClusterDescriptor<Object> createClusterDescriptor(Configuration configuration) {
    return flinksOwn(configuration).createClusterDescriptor(Target.passedOn(configuration));
  }

  @Override
  public @Nullable Object getClusterId(Configuration configuration) {
    return flinksOwn(configuration).getClusterId(Target.passedOn(configuration));
  }

  @Override
  public ClusterSpecification getClusterSpecification(Configuration configuration) {
    return flinksOwn(configuration).getClusterSpecification(Target.passedOn(configuration));
  }

  private static ClusterClientFactory<Object> flinksOwn(Configuration configuration) {
    return new DefaultClusterClientServiceLoader()
        .getClusterClientFactory(Target.passedOn(configuration));
  }
}
