package org.opsched.engine.flink.probe;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.serialization.SerializerConfigImpl;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.api.java.typeutils.TypeExtractor;
import org.apache.flink.util.InstantiationUtil;
import org.junit.jupiter.api.Test;

class SameValueTest {
  public static final class Parsed {
    public String text = "7";
    public int[] digits = {7};
    public transient Integer number;
  }

  private static <T> boolean survives(T record) throws IOException {
    TypeSerializer<T> serializer =
        TypeExtractor.getForObject(record).createSerializer(new SerializerConfigImpl());
    return SameValue.holds(
        record,
        InstantiationUtil.deserializeFromByteArray(
            serializer, InstantiationUtil.serializeToByteArray(serializer, record)));
  }

  @Test
  void findsAFieldThatTheSerialiserDropsAtAnyDepth() throws IOException {
    Parsed parsed = new Parsed();
    List<Object> records =
        List.of(
            parsed,
            Tuple2.of(BigDecimal.ONE, parsed),
            new Parsed[] {parsed},
            new ArrayList<>(List.of(parsed)),
            new HashMap<>(Map.of("key", parsed)));
    for (Object record : records) {
      parsed.number = null;
      assertThat(survives(record)).as("%s", record).isTrue();
      parsed.number = 7;
      assertThat(survives(record)).as("%s", record).isFalse();
    }
  }
}
