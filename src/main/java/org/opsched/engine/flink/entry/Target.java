package org.opsched.engine.flink.entry;

import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.IllegalConfigurationException;

/** The execution target {@code opsched}, which stands in front of one of Flink's own. */
final class Target {
  static final String NAME = "opsched";

  private Target() {}

  static boolean isChosen(Configuration configuration) {
    return NAME.equalsIgnoreCase(configuration.get(DeploymentOptions.TARGET));
  }

  /** Returns the settings with the target that {@code opsched.target} names. */
  static Configuration passedOn(Configuration configuration) {
    Configuration passedOn = new Configuration(configuration);
    passedOn.set(DeploymentOptions.TARGET, configuration.getString("opsched.target", "remote"));
    if (isChosen(passedOn)) {
      throw new IllegalConfigurationException(
          "opsched.target must name one of Flink's own targets, such as remote");
    }
    return passedOn;
  }
}
