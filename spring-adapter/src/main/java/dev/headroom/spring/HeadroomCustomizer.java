package dev.headroom.spring;

import dev.headroom.jdbi.JdbiHeadroom;

/** A bean that changes the builder after the {@code headroom.*} properties have been applied. */
@FunctionalInterface
public interface HeadroomCustomizer {
  /** Called once, before Headroom starts. */
  void customize(JdbiHeadroom.Builder builder);
}
