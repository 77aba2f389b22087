package com.example.merchantlimits;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import org.springframework.stereotype.Component;
import org.springframework.web.client.RestClient;

/** The client of the service that knows each merchant's contract. */
@Component
class Contracts {
  private final RestClient http;

  Contracts(RestClient.Builder http, StandInContractService service) {
    this.http = http.baseUrl(service.url()).build();
  }

  record Contract(BigDecimal dailyCancelLimit) {}

  Contract of(String merchantId) {
    return requireNonNull(
        http.get().uri("/contracts/{id}", merchantId).retrieve().body(Contract.class));
  }
}
