package org.opsched.engine.flink.submit;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Method;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.flink.shaded.asm9.org.objectweb.asm.ClassReader;
import org.apache.flink.shaded.asm9.org.objectweb.asm.Handle;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.AbstractInsnNode;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.ClassNode;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.MethodInsnNode;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.MethodNode;
import org.apache.flink.shaded.asm9.org.objectweb.asm.tree.TryCatchBlockNode;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.jspecify.annotations.Nullable;
import org.opsched.engine.flink.job.Fields;

/**
 * Finds user code that emits a record within a {@code try}. In a chain, that call runs the later
 * operators, so the handler also gets their errors. After a cut, they would fail the job.
 */
final class ErrorHandlers {
  /** The supertypes of the exception in which a chain wraps its errors. */
  private static final Pattern CHAINS_ERROR =
      Pattern.compile(
          "java/lang/(?:Throwable|Exception|RuntimeException)|org/apache/flink/.*(?:Runtime|ChainedOperator)Exception");

  private static final String EMITTERS =
      "org/apache/flink/[\\w/$]*(?:Collector|Output|(?:Function\\$\\w*|Source)Context)";
  private static final Pattern EMITS = Pattern.compile(EMITTERS + "\\.(?:collect\\w*|output)");
  private static final Pattern TAKES_EMITTER = Pattern.compile("L" + EMITTERS + ";.*\\)");

  /** Flink wraps a function in a few layers, and a source its deserialiser. */
  private static final int MAX_DEPTH = 5;

  private static final int MAJOR_VERSION_AT = 7;
  private static final byte JAVA_17 = 61;

  private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Set<List<String>> read = new HashSet<>();

  private ErrorHandlers() {}

  /** Code that cannot be read may do anything, but must not fail the submission. */
  static boolean mayCatchDownstream(StreamNode operator) {
    try {
      return new ErrorHandlers().areIn(Chaining.factory(operator), MAX_DEPTH);
    } catch (RuntimeException | LinkageError unreadable) {
      return true;
    }
  }

  private boolean areIn(Object part, int depth) {
    if (part.getClass().getName().startsWith("java.") || depth < 0 || !seen.add(part)) {
      return false;
    }
    return areInCodeOf(part)
        || Fields.ofType(part, type -> !type.isPrimitive() && !type.isArray()).stream()
            .anyMatch(inner -> areIn(inner, depth - 1));
  }

  private boolean areInCodeOf(Object part) {
    ClassLoader loader = part.getClass().getClassLoader();
    if (!part.getClass().isHidden()) {
      return areIn(loader, part.getClass().getName().replace('.', '/'), "");
    }
    try {
      Method describe = part.getClass().getDeclaredMethod("writeReplace");
      describe.setAccessible(true);
      SerializedLambda lambda = (SerializedLambda) describe.invoke(part);
      return areIn(loader, lambda.getImplClass(), lambda.getImplMethodName());
    } catch (ReflectiveOperationException notSentWithTheJob) {
      return false;
    }
  }

  /** Reads the methods of a name, or with none all, and those that they pass a collector to. */
  private boolean areIn(@Nullable ClassLoader loader, String owner, String name) {
    if (loader == null
        || owner.matches("(?:java|org/apache/flink)/.*")
        || !read.add(List.of(owner, name))) {
      return false;
    }
    ClassNode code = new ClassNode();
    try (InputStream file = loader.getResourceAsStream(owner + ".class")) {
      if (file == null) {
        return false;
      }
      byte[] bytes = file.readAllBytes();
      // Flink's ASM refuses the number of a later Java, whose instructions are the same.
      bytes[MAJOR_VERSION_AT] = JAVA_17;
      new ClassReader(bytes).accept(code, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return code.methods.stream()
            .filter(method -> name.isEmpty() || method.name.equals(name))
            .anyMatch(method -> areIn(loader, method))
        || areIn(loader, code.superName, name);
  }

  private boolean areIn(ClassLoader loader, MethodNode method) {
    for (TryCatchBlockNode block : method.tryCatchBlocks) {
      boolean catches = block.type != null && CHAINS_ERROR.matcher(block.type).matches();
      for (AbstractInsnNode step = block.start;
          catches && !step.equals(block.end);
          step = step.getNext()) {
        if (mayEmit(step)) {
          return true;
        }
      }
    }
    for (AbstractInsnNode step : method.instructions) {
      if (step instanceof MethodInsnNode call
          && mayEmit(call)
          && areIn(loader, call.owner, call.name)) {
        return true;
      }
      if (step instanceof InvokeDynamicInsnNode lambda
          && mayEmit(lambda)
          && lambda.bsmArgs.length > 1
          && lambda.bsmArgs[1] instanceof Handle body
          && areIn(loader, body.getOwner(), body.getName())) {
        return true;
      }
    }
    return false;
  }

  private static boolean mayEmit(AbstractInsnNode step) {
    if (step instanceof MethodInsnNode call) {
      return EMITS.matcher(call.owner + "." + call.name).matches()
          || TAKES_EMITTER.matcher(call.desc).find();
    }
    return step instanceof InvokeDynamicInsnNode lambda
        && TAKES_EMITTER.matcher(lambda.desc).find();
  }
}
