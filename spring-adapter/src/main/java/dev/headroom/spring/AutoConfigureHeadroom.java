package dev.headroom.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;

/**
 * Adds Headroom to a test slice such as {@code @DataJpaTest}, and a {@link TestCounters} bean to
 * any test.
 *
 * <p>If the only transaction around a call is the test's, the call's work runs as it does in
 * production: on another thread, with its own persistence context. What it writes still rolls back
 * with the test.
 */
@Documented
@Inherited
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@ImportAutoConfiguration({HeadroomAutoConfiguration.class, TestCounters.Setup.class})
public @interface AutoConfigureHeadroom {}
