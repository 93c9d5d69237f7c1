package org.opsched.engine.flink.probe;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.opsched.engine.flink.job.Readings;
import org.opsched.engine.flink.job.RecordJson;

class SamplerTest {
  private final Sampler sampler = new Sampler(List.of());

  @Test
  void aSpeedTestIsNotServedAfterASleep() throws InterruptedException {
    sampler.setLinger(Duration.ofMillis(500));
    try {
      assertThat(
              eventually(
                  () -> {
                    sampler.keepAwake();
                    return reading().speed().cores() > 0 && reading().laps().best() > 0;
                  }))
          .as("tests and times laps while it is awake")
          .isTrue();
      assertThat(eventually(() -> reading().speed().cores() == 0)).as("forgets the test").isTrue();
    } finally {
      sampler.stop();
    }
  }

  private Readings.Machine reading() {
    return RecordJson.read(sampler.read("m0"), Readings.Machine.class);
  }

  private static boolean eventually(BooleanSupplier condition) throws InterruptedException {
    for (int poll = 0; poll < 1000; poll++) {
      if (condition.getAsBoolean()) {
        return true;
      }
      Thread.sleep(20);
    }
    return false;
  }
}
