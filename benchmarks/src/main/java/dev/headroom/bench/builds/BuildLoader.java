package dev.headroom.bench.builds;

import java.io.File;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives a build its own Headroom, its own libraries and its own copy of the code that calls it, so
 * that the JIT compiler's profiles of two builds do not mix. Drivers, pools and Spring are shared.
 */
final class BuildLoader extends URLClassLoader {
  private static final String BENCH = "dev.headroom.bench.";
  private static final String SUBJECT = BENCH + "subject.";
  private static final List<String> OWN =
      List.of(
          "dev.headroom.", "org.jdbi.", "io.leangen.", "com.github.benmanes.", "com.fasterxml.");

  static {
    registerAsParallelCapable();
  }

  private BuildLoader(URL[] classPath) {
    super(classPath, BuildLoader.class.getClassLoader());
  }

  static Subject subjectOn(String classPath) {
    URL[] urls =
        Stream.of(classPath.split(File.pathSeparator, -1))
            .map(BuildLoader::url)
            .toArray(URL[]::new);
    try {
      return new BuildLoader(urls)
          .loadClass(SUBJECT + "HeadroomSubject")
          .asSubclass(Subject.class)
          .getConstructor()
          .newInstance();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Could not load Headroom from " + classPath, e);
    }
  }

  private static URL url(String path) {
    try {
      return Path.of(path).toUri().toURL();
    } catch (MalformedURLException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean isOwn(String name) {
    return name.startsWith(BENCH)
        ? name.startsWith(SUBJECT)
        : OWN.stream().anyMatch(name::startsWith);
  }

  /** Never falls back to the parent, which would mix today's classes into the baseline. */
  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (!isOwn(name)) {
      return super.loadClass(name, resolve);
    }
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      return loaded != null ? loaded : findClass(name);
    }
  }

  /** The schema's scripts have the same names in every build. */
  @Override
  public @Nullable URL getResource(String name) {
    return isOwn(name.replace('/', '.')) ? findResource(name) : super.getResource(name);
  }
}
