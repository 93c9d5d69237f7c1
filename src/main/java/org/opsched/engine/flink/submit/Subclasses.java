package org.opsched.engine.flink.submit;

import io.github.classgraph.ClassGraph;
import io.github.classgraph.ClassGraphException;
import io.github.classgraph.ClassInfoList;
import io.github.classgraph.ScanResult;
import java.lang.reflect.Modifier;
import java.net.URLClassLoader;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;

/**
 * Tells which classes a job's code extends. Flink serialises a subclass of a POJO in a way of its
 * own, perhaps with Kryo, and no sample of records need hold one.
 */
final class Subclasses {
  /** For each loader, the names of the classes that nothing extends. A scan can take seconds. */
  private static final Map<ClassLoader, Set<String>> LEAVES = new WeakHashMap<>();

  private Subclasses() {}

  /** A class that the scan does not find may have subclasses that it does not find either. */
  static synchronized boolean mayExistOf(Class<?> type) {
    if (Modifier.isFinal(type.getModifiers())) {
      return false;
    }
    // A job's jars can extend a class in Flink's lib, but nothing in lib can extend one of theirs.
    boolean inLib = Objects.equals(type.getClassLoader(), ClassLoader.getSystemClassLoader());
    ClassLoader loader =
        inLib ? Thread.currentThread().getContextClassLoader() : type.getClassLoader();
    return loader == null
        || hasRemoteCode(loader)
        || !LEAVES
            .computeIfAbsent(
                loader,
                unused ->
                    leavesOf(
                        inLib
                            ? new ClassGraph()
                            : new ClassGraph()
                                .overrideClassLoaders(loader)
                                .ignoreParentClassLoaders()))
            .contains(type.getName());
  }

  private static boolean hasRemoteCode(ClassLoader loader) {
    return loader instanceof URLClassLoader listed
        && Arrays.stream(listed.getURLs()).anyMatch(url -> !url.getProtocol().equals("file"));
  }

  private static Set<String> leavesOf(ClassGraph code) {
    try (ScanResult scan = code.ignoreClassVisibility().scan()) {
      ClassInfoList classes = scan.getAllStandardClasses();
      Set<String> leaves = new HashSet<>(classes.getNames());
      classes.forEach(type -> type.getSuperclasses().getNames().forEach(leaves::remove));
      return leaves;
    } catch (ClassGraphException unreadable) {
      return Set.of();
    }
  }
}
