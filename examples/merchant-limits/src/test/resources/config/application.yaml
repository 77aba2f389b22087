# On top of the app's own settings: waits that a slow machine cannot run out of.
spring:
  datasource.hikari.connection-timeout: 60000
  http.client:
    connect-timeout: 60s
    read-timeout: 60s
  main.banner-mode: "off"
logging.level.root: warn
