package dev.headroom.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.aot.hint.annotation.Reflective;

/**
 * Makes a method of a bean the handler of {@link dev.headroom.Headroom#follow}, for as long as the
 * application runs. The method takes one {@code Change} or a {@code List<Change>}. It runs in the
 * transaction that stores the follower's cursor, so what it writes to Headroom's database happens
 * exactly once.
 */
@Documented
@Reflective
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
public @interface HeadroomFollower {
  /** The name under which the cursor is stored. It may hold {@code ${...}} placeholders. */
  String value();

  /** The tenant to follow, if not the default one. It may hold placeholders too. */
  String tenant() default "";

  /** Whether to follow the feed of all tenants. */
  boolean allTenants() default false;

  /** Whether a follower that has no stored cursor yet skips the changes already in the feed. */
  boolean fromLatest() default false;
}
