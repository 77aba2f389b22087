package com.example.merchantlimits;

import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.boot.test.context.SpringBootTest.WebEnvironment.RANDOM_PORT;

import dev.headroom.testservers.TestServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.web.client.TestRestTemplate;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.RequestEntity;
import org.springframework.http.ResponseEntity;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

@SpringBootTest(
    webEnvironment = RANDOM_PORT,
    properties = {
      "spring.datasource.hikari.maximum-pool-size=1",
      "spring.datasource.hikari.connection-timeout=2000"
    })
@DirtiesContext
class OverloadTest {
  @Autowired TestRestTemplate http;
  @Autowired DataSource pool;

  @DynamicPropertySource
  static void useMySql(DynamicPropertyRegistry properties) {
    String url = TestServer.primary().newDatabase();
    properties.add("spring.datasource.url", () -> url);
  }

  @Test
  void anEmptyPoolIs503AndTheSameIdWorksAfterwards() throws SQLException {
    RequestEntity<?> cancel =
        RequestEntity.put("/merchants/m/payments/p/cancellations/c").body(Map.of("amount", 500));

    ResponseEntity<String> refused;
    try (Connection unused = pool.getConnection()) {
      refused = http.exchange(cancel, String.class);
    }

    assertThat(refused.getStatusCode()).isEqualTo(HttpStatus.SERVICE_UNAVAILABLE);
    assertThat(refused.getHeaders().getContentType()).isEqualTo(MediaType.APPLICATION_PROBLEM_JSON);
    assertThat(refused.getHeaders().getFirst("Retry-After")).isEqualTo("1");
    assertThat(http.exchange(cancel, String.class).getStatusCode()).isEqualTo(HttpStatus.CREATED);
  }
}
