package com.example.flashsale;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.github.bucket4j.Bandwidth;
import io.github.bucket4j.Bucket;
import io.github.bucket4j.ConsumptionProbe;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Duration;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** Names the buyer and applies their rate limit, before a request can reach the database. */
@Component
class Door implements HandlerInterceptor, WebMvcConfigurer {
  /** Lower case only: Headroom compares ids exactly, and MySQL's default collation does not. */
  static final String ID = "[a-z0-9-]{1,64}";

  private final LoadingCache<String, Bucket> buckets;

  Door(Sale sale) {
    Duration minute = Duration.ofMinutes(1);
    int requests = sale.requestsPerMinute();
    Bandwidth limit = Bandwidth.builder().capacity(requests).refillGreedy(requests, minute).build();
    buckets =
        Caffeine.newBuilder()
            .maximumSize(100_000)
            .expireAfterAccess(minute)
            .build(buyer -> Bucket.builder().addLimit(limit).build());
  }

  @Override
  public void addInterceptors(InterceptorRegistry registry) {
    registry.addInterceptor(this).excludePathPatterns("/error");
  }

  @Override
  public boolean preHandle(
      HttpServletRequest request, HttpServletResponse response, Object handler) {
    // Stands in for a login. Take the buyer from your authentication, never from a header.
    String buyer = request.getHeader("X-Buyer");
    if (buyer == null || !buyer.matches(ID)) {
      throw new ResponseStatusException(HttpStatus.BAD_REQUEST, "X-Buyer must match " + ID);
    }
    ConsumptionProbe probe = buckets.get(buyer).tryConsumeAndReturnRemaining(1);
    if (!probe.isConsumed()) {
      long seconds = Duration.ofNanos(probe.getNanosToWaitForRefill()).toSeconds() + 1;
      response.setHeader(HttpHeaders.RETRY_AFTER, Long.toString(seconds));
      throw new ResponseStatusException(HttpStatus.TOO_MANY_REQUESTS, "Slow down.");
    }
    request.setAttribute("buyer", buyer);
    return true;
  }
}
