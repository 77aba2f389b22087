CREATE TABLE IF NOT EXISTS cancellation (
  id          BIGINT AUTO_INCREMENT PRIMARY KEY,
  request_id  VARCHAR(255) NOT NULL UNIQUE,
  merchant_id VARCHAR(64) NOT NULL,
  payment_id  VARCHAR(64) NOT NULL,
  amount      BIGINT NOT NULL
);
