package dev.headroom.scale;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Accounts with just the rights that docs/compatibility.md gives them. Each returns its URL. */
final class Accounts {
  private Accounts() {}

  static String installer(Address admin, String name) {
    return create(admin, name, "To install");
  }

  /** The tables must exist. */
  static String app(Address admin) {
    return create(admin, "app", "To run");
  }

  static void drop(Address admin, String name) {
    if (admin.isPostgres()) {
      Sql.run(
          admin.url(),
          "REASSIGN OWNED BY %1$s TO CURRENT_USER; DROP OWNED BY %1$s".formatted(name));
    }
    Sql.run(admin.url(), "DROP USER " + name);
  }

  private static String create(Address admin, String name, String purpose) {
    String password = admin.isPostgres() ? " PASSWORD '%s'" : " IDENTIFIED BY '%s'";
    Sql.run(admin.url(), "CREATE USER " + name + password.formatted(admin.password()));
    String title = purpose + (admin.isPostgres() ? ", on PostgreSQL" : ", on MySQL and MariaDB");
    Matcher block = Pattern.compile("-- " + title + "\n([^`]+)").matcher(manual());
    assertThat(block.find()).as(title).isTrue();
    Sql.run(
        admin.url(),
        block.group(1).replace("shop.", admin.database() + ".").replace("installer", name));
    return admin.url().replaceFirst("user=\\w+", "user=" + name);
  }

  private static String manual() {
    try (InputStream page = Accounts.class.getResourceAsStream("/compatibility.md")) {
      return new String(page.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
