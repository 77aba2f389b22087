/** Headroom in Spring Boot: a bean that joins the current transaction, and its properties. */
@NullMarked
package dev.headroom.spring;

import org.jspecify.annotations.NullMarked;
