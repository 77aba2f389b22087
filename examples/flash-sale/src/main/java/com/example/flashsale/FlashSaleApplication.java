package com.example.flashsale;

import java.time.Clock;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.scheduling.annotation.EnableScheduling;

@SpringBootApplication
@EnableConfigurationProperties(Sale.class)
@EnableScheduling
public class FlashSaleApplication {
  public static void main(String[] args) {
    SpringApplication.run(FlashSaleApplication.class, args);
  }

  /** For the jobs, and for Headroom's holds. */
  @Bean
  Clock clock() {
    return Clock.systemUTC();
  }
}
