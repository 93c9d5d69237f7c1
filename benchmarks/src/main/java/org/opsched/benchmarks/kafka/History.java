package org.opsched.benchmarks.kafka;

import java.util.Arrays;
import java.util.SplittableRandom;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;
import org.opsched.benchmarks.flink.Event;

/**
 * Rewrites one page of a user's state for each event. The digest takes in the old page and whether
 * the event is late, so lost state, lost order and a wrong watermark all show in the results.
 */
final class History extends KeyedProcessFunction<Long, Event, Event> {
  private static final long serialVersionUID = 1;

  // The pages do not compress, and are too many to be overwritten while still in a write buffer.
  private static final int PAGES = 64;
  private static final int PAGE_BYTES = 400;

  private transient MapState<Integer, byte[]> pages;

  @Override
  public void open(OpenContext context) {
    pages =
        getRuntimeContext()
            .getMapState(
                new MapStateDescriptor<>(
                    "pages", Types.INT, PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO));
  }

  @Override
  public void processElement(Event event, Context context, Collector<Event> out) throws Exception {
    int number = new SplittableRandom(event.digest).nextInt(PAGES);
    boolean late = context.timestamp() <= context.timerService().currentWatermark();
    event.digest += 2L * Arrays.hashCode(pages.get(number)) + (late ? 1 : 0);
    byte[] page = new byte[PAGE_BYTES];
    new SplittableRandom(event.digest).nextBytes(page);
    pages.put(number, page);
    out.collect(event);
  }
}
