package dev.headroom.scale;

import java.net.URI;

/** The parts of a URL from scripts/db, for tools that take no JDBC URL. */
record Address(String url) {
  boolean isPostgres() {
    return uri().getScheme().equals("postgresql");
  }

  String host() {
    return uri().getHost();
  }

  int port() {
    return uri().getPort();
  }

  String database() {
    return uri().getPath().substring(1);
  }

  String user() {
    return url.replaceFirst(".*user=(\\w+).*", "$1");
  }

  String password() {
    return url.replaceFirst(".*password=(\\w+).*", "$1");
  }

  /** Returns the connection string that PostgreSQL's programs take. */
  String conninfo() {
    return "host=%s port=%s dbname=%s user=%s password=%s"
        .formatted(host(), port(), database(), user(), password());
  }

  private URI uri() {
    return URI.create(url.substring("jdbc:".length()));
  }
}
