server.address: 127.0.0.1

spring:
  datasource.hikari.connection-timeout: 10000 # ms; a longer wait for the pool is overload: 503
  http.client:
    connect-timeout: 2s
    read-timeout: 5s
  jackson.deserialization.accept-float-as-int: false # or 99.9 would become 99
  jpa:
    open-in-view: false
    hibernate.ddl-auto: validate
  sql.init.mode: always

# In production, leave both schemas to Flyway or Liquibase.
headroom.install-schema: always
