package com.example.merchantlimits;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

@SpringBootApplication
public class MerchantLimitsApplication {
  public static void main(String[] args) {
    SpringApplication.run(MerchantLimitsApplication.class, args);
  }
}
