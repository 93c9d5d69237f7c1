package org.opsched.engine.flink.submit;

import java.util.Arrays;
import java.util.regex.Pattern;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.base.GenericArraySerializer;
import org.apache.flink.api.common.typeutils.base.ListSerializer;
import org.apache.flink.api.common.typeutils.base.MapSerializer;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.apache.flink.api.java.tuple.Tuple;
import org.apache.flink.api.java.typeutils.runtime.NullableSerializer;
import org.apache.flink.api.java.typeutils.runtime.PojoSerializer;
import org.apache.flink.api.java.typeutils.runtime.TupleSerializer;
import org.apache.flink.streaming.api.graph.StreamEdge;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.operators.AbstractUdfStreamOperator;
import org.apache.flink.streaming.api.operators.SimpleOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.runtime.operators.sink.SinkWriterOperatorFactory;
import org.opsched.engine.flink.job.Fields;

/**
 * What happens to the records of a chained edge if the chain is cut there. A chain copies a record,
 * or under object reuse hands it over; a cut writes and reads it. The two differ on records that no
 * sample need show, so this goes by the serialiser and the classes alone.
 */
final class Transport {
  private static final String FLINKS_OWN = "org.apache.flink.";
  private static final String BASIC = "org.apache.flink.api.common.typeutils.base";

  private static final String TABLE_ROWS =
      "org.apache.flink.table.runtime.typeutils.RowDataSerializer";

  /** A table's binary rows keep only the milliseconds of these, whatever a chain would carry. */
  private static final Pattern CUT_SHORT = Pattern.compile("\\bRAW\\(|TIMESTAMP\\w*\\([0-3]\\)");

  private final StreamEdge edge;
  private final BuiltJob built;
  private final StreamNode producer;
  private final StreamNode reader;
  private final boolean reusesObjects;

  Transport(StreamEdge edge, BuiltJob built) {
    this.edge = edge;
    this.built = built;
    StreamGraph job = built.job;
    producer = job.getSourceVertex(edge);
    reader = job.getTargetVertex(edge);
    reusesObjects = job.getExecutionConfig().isObjectReuseEnabled();
  }

  /** The reader's serialiser is the edge's, also on a side output. */
  TypeSerializer<?> records() {
    return reader.getTypeSerializersIn()[Math.max(0, edge.getTypeNumber() - 1)];
  }

  /** Returns whether the job does the same after a cut and {@link #admitNulls}. */
  boolean isFaithful() {
    TypeSerializer<?> records = records();
    if (built.isBelowHandler(reader)) {
      return false;
    }
    if (records.getClass().getName().equals(TABLE_ROWS)) {
      return isPlanners(reader)
          && !reader.getOutEdges().isEmpty()
          && (isPlanners(producer) || producer.getInEdges().isEmpty())
          && !CUT_SHORT
              .matcher(Arrays.toString((Object[]) Fields.require(records, "types")))
              .find();
    }
    // The branches of a fork share a reused object, and so may see each other's changes.
    if (reusesObjects && built.isBelowFork(reader) && !records.isImmutableType()) {
      return false;
    }
    return keepsAll(mayChangeFormat() ? withNulls(records) : records);
  }

  /** A cut makes a table's rows binary, and only the planner's code is blind to their class. */
  private static boolean isPlanners(StreamNode node) {
    Object code = Chaining.factory(node);
    code = code instanceof SimpleOperatorFactory<?> simple ? simple.getOperator() : code;
    code = code instanceof AbstractUdfStreamOperator<?, ?> udf ? udf.getUserFunction() : code;
    return code.getClass().getName().startsWith(FLINKS_OWN + "table.");
  }

  /** Lets a cut edge carry a null, and a tuple with nulls, as the chain did. */
  void admitNulls() {
    if (mayChangeFormat()) {
      TypeSerializer<?> tolerant = withNulls(records());
      producer.setSerializerOut(tolerant);
      reader.setSerializersIn(tolerant);
    }
  }

  /** No other edge may share either end, and the reader must not store its input in that format. */
  private boolean mayChangeFormat() {
    return edge.getOutputTag() == null
        && producer.getOutEdges().stream().filter(out -> out.getOutputTag() == null).count() == 1
        && reader.getInEdges().size() == 1
        && storesNoInput(Chaining.factory(reader));
  }

  private static boolean storesNoInput(StreamOperatorFactory<?> operator) {
    return operator instanceof SinkWriterOperatorFactory<?, ?>
        || (operator instanceof SimpleOperatorFactory<?> simple
            && simple.getOperator().getClass().getName().startsWith(FLINKS_OWN));
  }

  private static TypeSerializer<?> withNulls(TypeSerializer<?> records) {
    if (records instanceof TupleSerializer<?> tuple) {
      return NullableSerializer.wrap(withNullFields(tuple), false);
    }
    return isBasic(records) && !writesNull(records)
        ? NullableSerializer.wrap(records, false)
        : records;
  }

  private static <T extends Tuple> TypeSerializer<T> withNullFields(TupleSerializer<T> tuple) {
    return new TupleSerializer<>(
        tuple.getTupleClass(),
        Arrays.stream(tuple.getFieldSerializers())
            .map(Transport::withNulls)
            .toArray(TypeSerializer<?>[]::new));
  }

  /** Returns whether a null too is written, unless copying it fails as well. */
  private boolean keepsAll(TypeSerializer<?> values) {
    boolean copiesNull =
        values.isImmutableType() || values instanceof TupleSerializer<?> || reusesObjects;
    return keepsValues(values) && (writesNull(values) || !copiesNull);
  }

  private static boolean writesNull(TypeSerializer<?> values) {
    return values instanceof StringSerializer
        || values instanceof PojoSerializer<?>
        || values instanceof NullableSerializer<?>;
  }

  /**
   * Kryo and the user's own serialisers may copy what they do not write, as a transient field. A
   * {@code Row} by names is copied as it is, but read as one by positions.
   */
  private boolean keepsValues(TypeSerializer<?> values) {
    if (values instanceof NullableSerializer<?>) {
      return keepsValues((TypeSerializer<?>) Fields.require(values, "originalSerializer"));
    }
    if (values instanceof TupleSerializer<?> tuple) {
      return !(reusesObjects && mayHoldMore(tuple.getTupleClass(), tuple.getArity()))
          && Arrays.stream(tuple.getFieldSerializers()).allMatch(this::keepsAll);
    }
    if (values instanceof PojoSerializer<?>) {
      TypeSerializer<?>[] fields = (TypeSerializer<?>[]) Fields.require(values, "fieldSerializers");
      return Arrays.stream(fields).allMatch(this::keepsValues)
          && !mayHoldMore((Class<?>) Fields.require(values, "clazz"), fields.length);
    }
    if (values instanceof GenericArraySerializer<?> array) {
      return keepsValues(array.getComponentSerializer());
    }
    // A copy of a collection has the class that reading gives; the collection itself need not.
    if (values instanceof ListSerializer<?> list) {
      return !reusesObjects && keepsAll(list.getElementSerializer());
    }
    if (values instanceof MapSerializer<?, ?> map) {
      return !reusesObjects
          && keepsAll(map.getKeySerializer())
          && keepsValues(map.getValueSerializer());
    }
    return isBasic(values);
  }

  /** Returns whether a chain may pass on more of an instance than the class's written fields. */
  private boolean mayHoldMore(Class<?> type, int written) {
    return (reusesObjects && Fields.countIn(type) > written) || Subclasses.mayExistOf(type);
  }

  /** Numbers, texts, the dates of java.time and enums, and arrays of primitives. */
  private static boolean isBasic(TypeSerializer<?> values) {
    String home = values.getClass().getPackageName();
    return home.equals(BASIC + ".array") || (home.equals(BASIC) && values.isImmutableType());
  }
}
